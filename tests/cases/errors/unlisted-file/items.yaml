records:
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown, when: count > 1 }

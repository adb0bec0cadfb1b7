layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 1, type: u8, field: small, confidence: unknown, default: 256 }
      - { offset: 1, size: 4, type: char, field: magic, confidence: unknown, value: ABC }
      - { offset: five, size: 1, type: u8, field: next, confidence: unknown }
      - { offset: 6, size: 1, type: u8, field: last, confidence: unknown, allowed: 3 }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 2, size: 2, type: u16, field: flags, confidence: unknown }

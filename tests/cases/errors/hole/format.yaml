layoutc: 1
name: case
root: header
records:
  header:
    size: 16
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 8, size: 4, type: u32, field: flags, confidence: unknown }

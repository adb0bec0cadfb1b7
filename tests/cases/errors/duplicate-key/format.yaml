layoutc: 1
name: case
root: header
records:
  header:
    size: 4
    size: 8
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }

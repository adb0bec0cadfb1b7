layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: a, confidence: unknown, computed: b }
      - { offset: 4, size: 4, type: u32, field: b, confidence: unknown, computed: 1 }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: end(nmae), size: 4, type: u32, field: a, confidence: unknown }
      - { offset: next,      size: 4, type: u32, field: b, confidence: unknown }
    links:
      name: { of: text }

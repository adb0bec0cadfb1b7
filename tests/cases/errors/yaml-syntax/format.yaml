layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 8, type: u16[4], field: lanes, confidence: unknown }

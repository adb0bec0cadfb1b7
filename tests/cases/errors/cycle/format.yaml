layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
    let:
      a: b + 1
      b: a + 1

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
    let:
      a: count = 1
      b: (count + 1
      c: 1 < count < 9

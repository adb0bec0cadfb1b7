layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 1, type: u8, field: more, confidence: unknown, when: count * 2 > 8 }

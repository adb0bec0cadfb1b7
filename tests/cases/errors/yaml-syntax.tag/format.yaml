layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 1, type: bool, field: wide, confidence: unknown }
      - { offset: 1, size: 1, type: u8, field: more, confidence: unknown, when: !wide  }

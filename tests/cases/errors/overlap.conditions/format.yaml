layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: version, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: old, confidence: unknown, when: version <= 7 }
      - { offset: 4, size: 4, type: f32, field: new, confidence: unknown, when: version >= 7 }

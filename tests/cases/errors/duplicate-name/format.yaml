layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: Item count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: item_count, confidence: unknown }
enums:
  kind:
    type: u8
    values:
      - { value: 1, name: a, confidence: unknown }
      - { value: 1, name: b, confidence: unknown }

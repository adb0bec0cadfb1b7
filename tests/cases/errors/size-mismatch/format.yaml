layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 2, type: u32, field: count, confidence: unknown }
  item:
    size: 6
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: offset, confidence: unknown }
  other:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown }
      - { offset: 1, size: 4, type: u32, field: wide, confidence: unknown, width: if kind == 0 then 24 else 32 }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: parse, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: item index, confidence: unknown, index: items }
      - { offset: 8, size: 1, type: u8, field: item, confidence: unknown }
      - { offset: 9, size: 1, type: u8, field: "?", confidence: unknown }
    links:
      items: { count: 1, of: item }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown }
  item view:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
  model:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }

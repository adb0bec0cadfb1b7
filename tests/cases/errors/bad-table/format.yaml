layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: group count, confidence: unknown }
      - { offset: 8, size: 1, type: u8, field: favourite, confidence: unknown, index: numbers }
    links:
      items: { count: count, of: item }
      groups: { count: group_count, of: group }
      numbers: { count: 4, of: u8 }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown }
  group:
    fields:
      - { offset: 0, size: 4, type: u32, field: first, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: count, confidence: unknown }
    links:
      items: { first: first, count: count, owns: items }

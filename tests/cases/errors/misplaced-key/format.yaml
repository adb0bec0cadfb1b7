layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: f32, field: scale, confidence: unknown, index: items }
    links:
      items: { count: count, size: 4, of: item }
      name: { of: u8, encoding: utf16 }
  item:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
    links:
      more: { of: u8, align: 4 }

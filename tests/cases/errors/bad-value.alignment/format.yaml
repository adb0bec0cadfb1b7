layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: offset, confidence: unknown }
    links:
      items: { at: offset, count: count, of: u8, section: data, align: 0 }
layout:
  sections: { data: {} }

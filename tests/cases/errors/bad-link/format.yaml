layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: offset, confidence: unknown }
    links:
      blob: { of: bytes }
      nothing: { count: count, of: empty }
      same: { at: count, of: u8, section: data }
      shared: { pool: true, of: item, until: it.kind == 0, section: data }
      last: { of: u8 }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown }
  empty: {}
layout:
  sections: { data: {} }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0,         size: 4, type: u32, field: far offset, confidence: unknown }
      - { offset: end(far),  size: 4, type: u32, field: a,          confidence: unknown }
      - { offset: end(tail), size: 4, type: u32, field: b,          confidence: unknown }
    links:
      far:  { at: far_offset, of: u8, section: data }
      tail: { size: rest, of: bytes }
layout:
  confidence: unknown
  sections: { data: {} }

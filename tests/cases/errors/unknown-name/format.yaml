layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u23, field: first, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: count, confidence: provn }
      - { offset: 8, size: 4, type: u32, field: offset, confidence: unknown }
    links:
      items: { at: ofset, count: cuont + 1, of: itme, section: dat }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind, confidence: unknown }
layout:
  sections: { data: {} }

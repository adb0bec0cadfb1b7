layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: offset }
    links:
      items: { at: offset, of: u8 }

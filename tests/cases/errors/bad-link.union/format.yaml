layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: offset, confidence: unknown }
    links:
      body:
        size: count
        cases:
          far: { of: far }
  far:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: offset, confidence: unknown }
    links:
      data: { at: offset, of: u8, section: data }
layout:
  sections: { data: {} }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 1, type: bool, field: is wide, confidence: unknown }
      - { offset: 1, size: 4, type: u32, field: offset, confidence: unknown, width: if is_wide then 32 else 16 }
    links:
      name: { at: offset, absent: 0xFFFFFFFF, of: text, section: names }
layout: { sections: { names: {} } }

layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: char, field: tag, confidence: unknown }
      - { offset: 8, size: 4, type: f32, field: offset, confidence: unknown }
      - { offset: 12, size: 1, type: u8, field: more, confidence: unknown, when: count & 1 }
    links:
      items: { at: offset, of: u8, section: data }
    let:
      is_list: tag == "LST"
      both: len(count)
layout:
  sections: { data: {} }

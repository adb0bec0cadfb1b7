# Each kind of varint, and varints that hold a size and an offset.
layoutc: 1
name: varints
root: head
records:
  head:
    fields:
      - { offset: 0,    size: varies, type: uleb128, field: unsigned,    confidence: observed }
      - { offset: next, size: varies, type: sleb128, field: signed,      confidence: observed }
      - { offset: next, size: varies, type: zigzag,  field: zigzag,      confidence: observed }
      - { offset: next, size: 4,      type: vlq,     field: delta,       confidence: observed }
      - { offset: next, size: varies, type: uleb128, field: length,      confidence: observed }
      - { offset: next, size: varies, type: uleb128, field: mark offset, confidence: observed }
      - { offset: next, size: length, type: text,    field: body,        confidence: observed }
    links:
      mark: { at: mark_offset, of: u8, section: marks }
layout: { sections: { marks: {} } }

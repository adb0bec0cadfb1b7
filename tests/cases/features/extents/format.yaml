# Data that runs up to the next piece, to a terminator, or to a number.
layoutc: 1
name: extents
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,      type: u8,             field: count,   confidence: observed }
      - { offset: next, size: varies, type: "entry[count]", field: entries, confidence: observed }
      - { offset: next, size: varies, type: text,           field: line,    confidence: observed, terminator: "\r\n" }
      - { offset: next, size: varies, type: bytes,          field: blob,    confidence: observed, terminator: 0xFF }
      - { offset: next, size: varies, type: "u8[]",         field: steps,   confidence: observed, until: it >= 0x80 }
  entry:
    fields:
      - { offset: 0, size: 1, type: u8, field: offset, confidence: observed }
    links:
      data: { at: offset, size: to_next, of: bytes, section: data }
layout: { sections: { data: {} } }

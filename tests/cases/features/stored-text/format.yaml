# Text in a room of fixed size, and equal strings that are stored once.
layoutc: 1
name: stored-text
root: head
records:
  head:
    fields:
      - { offset: 0, size: 4,      type: text,       field: zeros,   confidence: observed, encoding: utf16 }
      - { offset: 4, size: 4,      type: text,       field: spaces,  confidence: observed, pad_with: 0x20 }
      - { offset: 8, size: varies, type: "entry[3]", field: entries, confidence: observed }
  entry:
    fields:
      - { offset: 0, size: 1, type: u8, field: offset, confidence: observed }
    links:
      name: { at: offset, of: text, shared: true, section: names }
layout: { sections: { names: {} } }

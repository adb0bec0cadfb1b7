layoutc: 1
name: text
root: head
byte_order: [{ when: 'order == "B"', use: big }, { use: little }]
text: [{ when: wide, use: utf16 }, { use: shift_jis }]
records:
  head:
    fields:
      - { offset: 0, size: 1, type: char, field: order,       confidence: proven, allowed: [L, B] }
      - { offset: 1, size: 1, type: bool, field: wide,        confidence: proven }
      - { offset: 2, size: 2, type: u16,  field: note length, confidence: proven }
    links:
      name: { of: text, confidence: proven }
      note: { of: text, size: note_length, encoding: utf8 }

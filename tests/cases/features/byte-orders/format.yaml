# A field, a link and a record with a byte order of their own.
layoutc: 1
name: byte-orders
root: head
records:
  head:
    fields:
      - { offset: 0, size: 2, type: u16, field: little, confidence: observed }
      - { offset: 2, size: 2, type: u16, field: big,    confidence: observed, byte_order: big }
    links:
      list: { count: 1, of: u16, byte_order: big }
      part: { of: part }
      last: { of: u16 }
  part:
    byte_order: [{ when: mark == "M", use: big }, { use: little }]
    fields:
      - { offset: 0, size: 1, type: char, field: mark,  confidence: observed }
      - { offset: 1, size: 2, type: u16,  field: value, confidence: observed }
    links:
      inner: { of: u16 }

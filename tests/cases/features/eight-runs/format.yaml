# Each run starts where the one before it ends.
layoutc: 1
name: eight-runs
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,      type: u8,    field: a size, confidence: observed }
      - { offset: next, size: a size, type: bytes, field: a,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: b size, confidence: observed }
      - { offset: next, size: b size, type: bytes, field: b,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: c size, confidence: observed }
      - { offset: next, size: c size, type: bytes, field: c,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: d size, confidence: observed }
      - { offset: next, size: d size, type: bytes, field: d,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: e size, confidence: observed }
      - { offset: next, size: e size, type: bytes, field: e,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: f size, confidence: observed }
      - { offset: next, size: f size, type: bytes, field: f,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: g size, confidence: observed }
      - { offset: next, size: g size, type: bytes, field: g,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: h size, confidence: observed }
      - { offset: next, size: h size, type: bytes, field: h,      confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: last,   confidence: observed }

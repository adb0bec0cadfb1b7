# Integers of 24 bits, floats of 16, and a signed integer of a narrow width.
layoutc: 1
name: odd-numbers
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 3,    type: u24,     field: unsigned, confidence: observed }
      - { offset: 3,    size: 3,    type: i24,     field: signed,   confidence: observed }
      - { offset: 6,    size: 2,    type: f16,     field: half,     confidence: observed }
      - { offset: 8,    size: 1,    type: bool,    field: wide,     confidence: observed }
      - { offset: 9,    size: 4,    type: i32,     field: narrow,   confidence: observed, width: if wide then 32 else 8 }
      - { offset: next, size: rest, type: "i24[]", field: samples,  confidence: observed }

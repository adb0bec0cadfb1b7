# Padding between rows that have fixed offsets.
layoutc: 1
name: fixed-padding
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8,      field: first, confidence: observed }
      - { offset: 1, size: 2, type: padding, field: gap,   confidence: observed }
      - { offset: 3, size: 1, type: u8,      field: last,  confidence: observed }

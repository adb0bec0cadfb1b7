layoutc: 1
name: widths
root: head
byte_order: big
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: bits,  confidence: proven, default: 8 }
      - { offset: 1, size: 1, type: u8, field: count, confidence: proven }
    links:
      values: { count: count, of: u32, width: bits }

# Bit fields across bytes, in both bit orders, and as a count.
layoutc: 1
name: bit-fields
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 3 bits,  type: u8,          field: count, confidence: observed }
      - { offset: next, size: 1 bit,   type: bool,        field: flag,  confidence: observed }
      - { offset: next, size: 12 bits, type: i16,         field: level, confidence: observed }
      - { offset: next, size: 2,       type: high,        field: high,  confidence: observed }
      - { offset: next, size: varies,  type: "u8[count]", field: items, confidence: observed }
  high:
    bit_order: high_first
    fields:
      - { offset: 0,    size: 4 bits,  type: u8,  field: kind,   confidence: observed }
      - { offset: next, size: 12 bits, type: u16, field: length, confidence: observed }

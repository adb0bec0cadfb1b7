layoutc: 1
name: scalars
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 2, type: char,     field: magic,  confidence: proven, value: SC, required: true }
      - { offset: next, size: 1, type: i8,       field: tiny,   confidence: proven }
      - { offset: next, size: 1, type: bool,     field: flag,   confidence: observed }
      - { offset: next, size: 8, type: u64,      field: huge,   confidence: inferred }
      - { offset: next, size: 8, type: f64,      field: real,   confidence: unknown }
      - { offset: next, size: 8, type: float2,   field: point,  confidence: proven, default: [1.0, 2.0] }
      - { offset: next, size: 6, type: "i16[3]", field: type,   confidence: proven }
      - { offset: next, size: 2, type: bytes,    field: 2nd raw, confidence: proven }

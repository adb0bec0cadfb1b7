layoutc: 1
name: expression
root: head
constants: { k: { value: 3, confidence: proven } }
bits: { options: { type: u8, values: [{ mask: 1, name: flag, confidence: proven }, { mask: 6, name: part, confidence: proven }] } }
enums: { shape: { type: u8, values: [{ value: 1, name: dot, confidence: proven, with: { bytes: 2 } }] } }
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8,     field: b,   confidence: proven, enum: options }
      - { offset: 1, size: 1, type: u8,     field: n,   confidence: proven, holds: 'a + 1 == 1' }
      - { offset: 2, size: 1, type: u8,     field: s,   confidence: proven, enum: shape }
      - { offset: 3, size: 1, type: u8,     field: c,   confidence: proven, computed: 'a + 2' }
      - { offset: 4, size: 8, type: i64,    field: a,   confidence: proven }
      - { offset: 12, size: 8, type: float2, field: x,  confidence: proven }
      - { offset: 20, size: 2, type: char,  field: tag, confidence: proven, when: b.flag }
    let: { named: 'a + 0' }
    links:
      cells: { count: n, of: cell }
      label: { of: text, confidence: proven }
      either: { size: 1, on: s, cases: { one: { is: 1, of: cell }, two: { is: 2, of: u8 } }, confidence: proven }
      words: { size: rest, of: u8, confidence: proven }
  cell:
    fields: [{ offset: 0, size: 1, type: u8, field: v, confidence: proven }]
    let: { twice: v * 2 }
claims: { claim: { says: It holds., holds: 'a + 3 == 1', confidence: observed } }

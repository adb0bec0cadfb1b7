records:
  machine:
    doc: The state machine.
    size: 16
    fields:
      - { offset: 0x0, size: 4, type: u32, field: reserved,      confidence: proven, value: 0 }
      - { offset: 0x4, size: 4, type: u32, field: state count,   confidence: proven }
      - { offset: 0x8, size: 8, type: u64, field: states offset, confidence: proven }
    links:
      states: { at: states_offset, count: state_count, of: state, section: states }

  state:
    doc: One state of the effect, which lasts while its conditions hold.
    size: 16
    fields:
      - { offset: 0x0, size: 4, type: u32, field: reserved,          confidence: proven, value: 0 }
      - { offset: 0x4, size: 4, type: u32, field: condition count,   confidence: proven }
      - { offset: 0x8, size: 8, type: u64, field: conditions offset, confidence: proven }
    links:
      conditions: { at: conditions_offset, count: condition_count, of: condition, section: conditions }

  condition:
    doc: Compares two operands, and moves the effect to another state when the comparison fails.
    fields:
      - { offset: 0x00, size: 2,  type: u16,     field: operator,   confidence: proven, enum: operator }
      - { offset: 0x02, size: 2,  type: bytes,   field: constant,   confidence: proven, value: [0, 1] }
      - { offset: 0x04, size: 4,  type: u32,     field: reserved,   confidence: proven, value: 0 }
      - { offset: 0x08, size: 4,  type: i32,     field: else state, confidence: proven, default: -1 }
      - { offset: 0x0C, size: 4,  type: u32,     field: reserved,   confidence: proven, value: 0 }
      - { offset: 0x10, size: 40, type: operand, field: left,       confidence: proven }
      - { offset: 0x38, size: 40, type: operand, field: right,      confidence: proven }

  operand:
    doc: One side of a condition.
    size: 40
    fields:
      - { offset: 0x00, size: 2,  type: i16,   field: kind,          confidence: proven, enum: operand_kind }
      - { offset: 0x02, size: 2,  type: bytes, field: constant,      confidence: proven, value: [0, 1] }
      - { offset: 0x04, size: 4,  type: u32,   field: reserved,      confidence: proven, value: 0 }
      - { offset: 0x08, size: 4,  type: u32,   field: field count,   confidence: proven, doc: "1 for a literal or an external value, and otherwise 0." }
      - { offset: 0x0C, size: 4,  type: u32,   field: reserved,      confidence: proven, value: 0 }
      - { offset: 0x10, size: 8,  type: u64,   field: fields offset, confidence: proven }
      - { offset: 0x18, size: 16, type: bytes, field: reserved,      confidence: proven, value: 0 }
    links:
      fields: { at: fields_offset, count: field_count, of: u32, section: fields }

bits:
  operator:
    doc: How a condition compares.
    type: u16
    values:
      - { mask: 0x3, name: comparison, confidence: proven, doc: "0 is `!=`, 1 is `==`, 2 is `>=` and 3 is `>`." }
      - { mask: 0xC, name: modifier,   confidence: proven, doc: 2 in every condition of both games. }

enums:
  operand_kind:
    doc: Where an operand's value comes from.
    type: i16
    values:
      - { value: -4, name: literal,     confidence: proven, doc: Its field word is a float. }
      - { value: -3, name: external,    confidence: proven, doc: Its field word is the index of a value that the game sets. }
      - { value: -2, name: time of day, confidence: proven }
      - { value: -1, name: state time,  confidence: proven }

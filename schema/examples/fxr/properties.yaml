records:
  conditional:
    doc: A property of a modifier. It has no modifiers of its own.
    size: 24
    fields:
      - { offset: 0x00, size: 2, type: u16,   field: type word,        confidence: proven, enum: type_word }
      - { offset: 0x02, size: 2, type: bytes, field: constant,         confidence: proven, value: [0, 1] }
      - { offset: 0x04, size: 4, type: u32,   field: second type word, confidence: observed, doc: "It nearly always repeats the parts of the type word, in fewer bits." }
      - { offset: 0x08, size: 4, type: u32,   field: field count,      confidence: proven }
      - { offset: 0x0C, size: 4, type: u32,   field: reserved,         confidence: proven, value: 0 }
      - { offset: 0x10, size: 8, type: u64,   field: fields offset,    confidence: proven }
    links:
      fields: { at: fields_offset, count: field_count, of: u32, section: fields }

  property:
    doc: A value of one to four components, which is constant or a function of time.
    extends: conditional
    size: 40
    fields:
      - { offset: 0x18, size: 8, type: u64, field: modifiers offset, confidence: proven }
      - { offset: 0x20, size: 8, type: u64, field: modifier count,   confidence: proven }
    links:
      modifiers: { at: modifiers_offset, count: modifier_count, of: modifier, section: modifiers }

  modifier:
    doc: Varies a property, for example at random or by a value that the game sets.
    size: 32
    fields:
      - { offset: 0x00, size: 2, type: u16,   field: type word,           confidence: sourced, source: fxr, doc: The number of components and the kind of modifier. }
      - { offset: 0x02, size: 2, type: bytes, field: constant,            confidence: proven, value: [0, 1] }
      - { offset: 0x04, size: 4, type: u32,   field: unknown 04,          confidence: unknown }
      - { offset: 0x08, size: 4, type: u32,   field: field count,         confidence: proven }
      - { offset: 0x0C, size: 4, type: u32,   field: conditional count,   confidence: proven }
      - { offset: 0x10, size: 8, type: u64,   field: fields offset,       confidence: proven }
      - { offset: 0x18, size: 8, type: u64,   field: conditionals offset, confidence: proven }
    links:
      fields:       { at: fields_offset, count: field_count, of: u32, section: fields }
      conditionals: { at: conditionals_offset, count: conditional_count, of: conditional, section: conditionals }

bits:
  type_word:
    doc: The shape of a property.
    type: u16
    values:
      - { mask: 0x0003, name: last component, confidence: proven, doc: The number of components minus one. }
      - { mask: 0x00F0, name: function,       confidence: proven, doc: "0 zero, 1 one, 2 constant, 3 stepped, 4 linear, 5 Bézier and 6 Hermite." }
      - { mask: 0x1000, name: loops,          confidence: proven }

claims:
  constants_have_their_components:
    says: A constant property has one field word for each component.
    each: property
    when: type_word.function == 2
    holds: field_count == type_word.last_component + 1
    confidence: proven

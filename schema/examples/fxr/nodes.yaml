records:
  node:
    doc: One node of the tree.
    size: 48
    fields:
      - { offset: 0x00, size: 2, type: i16,   field: kind,            confidence: observed, default: 2200,
          doc: "2000 for the root and 2200 for an ordinary node. Others have 2001 or 2002." }
      - { offset: 0x02, size: 2, type: bytes, field: constant,        confidence: proven, value: [0, 1] }
      - { offset: 0x04, size: 4, type: u32,   field: reserved,        confidence: proven, value: 0 }
      - { offset: 0x08, size: 4, type: u32,   field: config count,    confidence: proven }
      - { offset: 0x0C, size: 4, type: u32,   field: action count,    confidence: proven }
      - { offset: 0x10, size: 4, type: u32,   field: child count,     confidence: proven }
      - { offset: 0x14, size: 4, type: u32,   field: reserved,        confidence: proven, value: 0 }
      - { offset: 0x18, size: 8, type: u64,   field: configs offset,  confidence: proven }
      - { offset: 0x20, size: 8, type: u64,   field: actions offset,  confidence: proven }
      - { offset: 0x28, size: 8, type: u64,   field: children offset, confidence: proven }
    links:
      actions:  { at: actions_offset,  count: action_count, of: action, section: actions }
      configs:  { at: configs_offset,  count: config_count, of: config, section: configs }
      children: { at: children_offset, count: child_count,  of: node,   section: nodes }

  config:
    doc: The actions that a node runs in some of the states.
    size: 32
    fields:
      - { offset: 0x00, size: 2, type: i16,   field: kind,           confidence: observed, default: 1004 }
      - { offset: 0x02, size: 2, type: bytes, field: constant,       confidence: proven, value: [0, 1] }
      - { offset: 0x04, size: 8, type: bytes, field: reserved,       confidence: proven, value: 0 }
      - { offset: 0x0C, size: 4, type: u32,   field: action count,   confidence: proven }
      - { offset: 0x10, size: 8, type: bytes, field: reserved,       confidence: proven, value: 0 }
      - { offset: 0x18, size: 8, type: u64,   field: actions offset, confidence: proven }
    links:
      actions: { at: actions_offset, count: action_count, of: action, section: actions }

  action:
    doc: Emits, moves, draws or lights something. Its kind says what its field words and properties mean.
    size: 64
    population: { sekiro: 354778, elden-ring: 1463977 }
    fields:
      - { offset: 0x00, size: 2, type: i16, field: kind,                  confidence: observed, doc: 0 is an empty slot. }
      - { offset: 0x02, size: 1, type: u8,  field: unknown 02,            confidence: unknown, allowed: [0, 1] }
      - { offset: 0x03, size: 1, type: u8,  field: unknown 03,            confidence: unknown, allowed: [1, 0] }
      - { offset: 0x04, size: 4, type: i32, field: unknown 04,            confidence: unknown, doc: From 0 to 11. }
      - { offset: 0x08, size: 4, type: u32, field: field count,           confidence: proven }
      - { offset: 0x0C, size: 4, type: u32, field: field list count,      confidence: proven }
      - { offset: 0x10, size: 4, type: u32, field: property count,        confidence: proven }
      - { offset: 0x14, size: 4, type: u32, field: second field count,    confidence: proven }
      - { offset: 0x18, size: 4, type: u32, field: reserved,              confidence: proven, value: 0 }
      - { offset: 0x1C, size: 4, type: u32, field: second property count, confidence: proven }
      - { offset: 0x20, size: 8, type: u64, field: fields offset,         confidence: proven }
      - { offset: 0x28, size: 8, type: u64, field: field lists offset,    confidence: proven }
      - { offset: 0x30, size: 8, type: u64, field: properties offset,     confidence: proven }
      - { offset: 0x38, size: 8, type: u64, field: reserved,              confidence: proven, value: 0 }
    links:
      fields:            { at: fields_offset,      count: field_count,           of: u32,        section: fields }
      second_fields:     { after: fields,          count: second_field_count,    of: u32,        section: fields }
      properties:        { at: properties_offset,  count: property_count,        of: property,   section: properties }
      second_properties: { after: properties,      count: second_property_count, of: property,   section: properties }
      field_lists:       { at: field_lists_offset, count: field_list_count,      of: field_list, section: field_lists }

  field_list:
    doc: A further run of an action's field words.
    size: 16
    fields:
      - { offset: 0x0, size: 8, type: u64, field: fields offset, confidence: proven }
      - { offset: 0x8, size: 4, type: u32, field: field count,   confidence: proven }
      - { offset: 0xC, size: 4, type: u32, field: reserved,      confidence: proven, value: 0 }
    links:
      fields: { at: fields_offset, count: field_count, of: u32, section: fields }

claims:
  empty_slots:
    says: An action is an empty slot.
    each: action
    holds: kind == 0
    rate: true
    confidence: proven
    published: { sekiro: 111431/354778, elden-ring: 480016/1463977 }
  empty_slots_hold_nothing:
    says: An empty slot has no field word, property or field list.
    each: action
    when: kind == 0
    holds: field_count + second_field_count + property_count + second_property_count + field_list_count == 0
    confidence: proven
    published: { sekiro: 111431/111431, elden-ring: 480016/480016 }

questions:
  action_flags:
    asks: What do the two flags and the word after an action's kind mean?
    about: action
    settled_by: Change each of them in one effect, and watch that effect in a game.

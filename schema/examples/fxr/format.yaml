layoutc: 1
name: fxr
title: FXR effects
doc: One visual effect of FromSoftware's later games, as a small state machine and a tree of nodes.
root: header
version: version

games: { dark-souls-3: Dark Souls III, sekiro: Sekiro, elden-ring: Elden Ring, nightreign: Nightreign }
subject: [sekiro, elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The layouts, their levels and the figures for whole installs." }
  fxr:  { name: The fxr project, url: "https://github.com/EvenTorset/fxr", doc: "The versions of other games and the kinds of modifier, as the engine wiki reports them." }
published_by: wiki

files: [states.yaml, nodes.yaml, properties.yaml]
pages: [overview.md]

records:
  header:
    doc: Gives the start of each section and the number of its records.
    size: if version == 5 then 144 else 112
    population: { sekiro: 2913, elden-ring: 12155 }
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic,               confidence: proven, value: "FXR\0", required: true }
      - { offset: 0x04, size: 2, type: u16,  field: minor version,       confidence: proven, allowed: [0, 1], doc: Nightreign has 1. }
      - { offset: 0x06, size: 2, type: u16,  field: version,             confidence: proven, allowed: [5, 4], required: true, doc: Dark Souls III has 4. }
      - { offset: 0x08, size: 4, type: u32,  field: constant,            confidence: proven, value: 1 }
      - { offset: 0x0C, size: 4, type: i32,  field: effect ID,           confidence: proven, doc: The number in the file's name. }
      - { offset: 0x10, size: 4, type: u32,  field: machine offset,      confidence: proven }
      - { offset: 0x14, size: 4, type: u32,  field: machine count,       confidence: proven, value: 1, required: true }
      - { offset: 0x18, size: 4, type: u32,  field: states offset,       confidence: proven }
      - { offset: 0x1C, size: 4, type: u32,  field: state count,         confidence: proven }
      - { offset: 0x20, size: 4, type: u32,  field: conditions offset,   confidence: proven }
      - { offset: 0x24, size: 4, type: u32,  field: condition count,     confidence: proven }
      - { offset: 0x28, size: 4, type: u32,  field: nodes offset,        confidence: proven }
      - { offset: 0x2C, size: 4, type: u32,  field: node count,          confidence: proven }
      - { offset: 0x30, size: 4, type: u32,  field: configs offset,      confidence: proven }
      - { offset: 0x34, size: 4, type: u32,  field: config count,        confidence: proven }
      - { offset: 0x38, size: 4, type: u32,  field: actions offset,      confidence: proven }
      - { offset: 0x3C, size: 4, type: u32,  field: action count,        confidence: proven }
      - { offset: 0x40, size: 4, type: u32,  field: properties offset,   confidence: proven }
      - { offset: 0x44, size: 4, type: u32,  field: property count,      confidence: proven }
      - { offset: 0x48, size: 4, type: u32,  field: modifiers offset,    confidence: proven }
      - { offset: 0x4C, size: 4, type: u32,  field: modifier count,      confidence: proven }
      - { offset: 0x50, size: 4, type: u32,  field: conditionals offset, confidence: proven }
      - { offset: 0x54, size: 4, type: u32,  field: conditional count,   confidence: proven }
      - { offset: 0x58, size: 4, type: u32,  field: field lists offset,  confidence: proven }
      - { offset: 0x5C, size: 4, type: u32,  field: field list count,    confidence: proven }
      - { offset: 0x60, size: 4, type: u32,  field: fields offset,       confidence: proven }
      - { offset: 0x64, size: 4, type: u32,  field: field count,         confidence: proven }
      - { offset: 0x68, size: 4, type: u32,  field: constant,            confidence: proven, value: 1 }
      - { offset: 0x6C, size: 4, type: u32,  field: reserved,            confidence: proven, value: 0 }
      - { offset: 0x70, size: 4, type: u32,  field: spawned offset,      confidence: proven,  when: version == 5 }
      - { offset: 0x74, size: 4, type: u32,  field: spawned count,       confidence: proven,  when: version == 5 }
      - { offset: 0x78, size: 4, type: u32,  field: list 2 offset,       confidence: unknown, when: version == 5 }
      - { offset: 0x7C, size: 4, type: u32,  field: list 2 count,        confidence: unknown, when: version == 5 }
      - { offset: 0x80, size: 4, type: u32,  field: list 3 offset,       confidence: unknown, when: version == 5 }
      - { offset: 0x84, size: 4, type: u32,  field: list 3 count,        confidence: unknown, when: version == 5 }
      - { offset: 0x88, size: 8, type: u64,  field: reserved,            confidence: proven,  when: version == 5, value: 0, required: true,
          doc: The offset and the count of a fourth list that no file has. }
    refuse:
      - { when: version < 4, says: "this is an effect of an earlier game, which has another format", other_format: true }
    links:
      machine: { at: machine_offset, of: machine, section: machine }
      root:    { at: nodes_offset, of: node, section: nodes, doc: The root of the tree is the first node. }
      spawned: { <<: &ids { when: version == 5, of: i32, section: lists, align: 16 },
                 at: spawned_offset, count: spawned_count, doc: The IDs of the effects that actions of type 132 spawn. }
      list_2:  { <<: *ids, at: list_2_offset, count: list_2_count, doc: This list usually holds a single 0. }
      list_3:  { <<: *ids, at: list_3_offset, count: list_3_count, doc: This list is nearly always empty. }

layout:
  doc: >-
    The records of each kind fill one section, and each section starts on a multiple of 16 bytes. Writers differ in the
    order within a section. The games' own files also share some field words and modifiers, and keep words that no
    record points to.
  confidence: proven
  checked_when: false
  undescribed: movable
  pad_to: 16
  sections:
    machine:      { align: 16 }
    states:       { align: 16, start: states_offset,       size: state_count * 16 }
    conditions:   { align: 16, start: conditions_offset,   size: condition_count * 96 }
    nodes:        { align: 16, start: nodes_offset,        size: node_count * 48 }
    configs:      { align: 16, start: configs_offset,      size: config_count * 32 }
    actions:      { align: 16, start: actions_offset,      size: action_count * 64 }
    properties:   { align: 16, start: properties_offset,   size: property_count * 40 }
    modifiers:    { align: 16, start: modifiers_offset,    size: modifier_count * 32 }
    conditionals: { align: 16, start: conditionals_offset, size: conditional_count * 24 }
    field_lists:  { align: 16, start: field_lists_offset,  size: field_list_count * 16 }
    fields:       { align: 16, start: fields_offset,       size: field_count * 4 }
    lists:        { align: 16, doc: The three lists of IDs. }

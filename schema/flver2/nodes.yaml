records:
  node:
    doc: A named transform in the model's tree. It is a bone if vertices are weighted to it.
    size: 128
    population: { sekiro: 129270, elden-ring: 535503 }
    fields:
      - { offset: 0x00, size: 12, type: float3, field: translation,      confidence: proven, doc: Relative to the parent. }
      - { offset: 0x0C, size: 4,  type: u32,    field: name offset,      confidence: proven }
      - { offset: 0x10, size: 12, type: float3, field: rotation,         confidence: proven,
          doc: "Euler angles in radians, applied about X, then Z, then Y." }
      - { offset: 0x1C, size: 2,  type: i16,    field: parent,           confidence: proven, index: nodes, none: -1,
          doc: "-1 for a root. A model may have many roots." }
      - { offset: 0x1E, size: 2,  type: i16,    field: first child,      confidence: proven, index: nodes, none: -1,
          doc: "-1 for a leaf." }
      - { offset: 0x20, size: 12, type: float3, field: scale,            confidence: proven, default: [1.0, 1.0, 1.0],
          doc: "Applied first, and passed on to the children." }
      - { offset: 0x2C, size: 2,  type: i16,    field: next sibling,     confidence: proven, index: nodes, none: -1,
          doc: "-1 for the last." }
      - { offset: 0x2E, size: 2,  type: i16,    field: previous sibling, confidence: proven, index: nodes, none: -1,
          doc: "-1 for the first." }
      - { offset: 0x30, size: 12, type: float3, field: minimum bounds,   confidence: proven,
          doc: "One corner of a box in the node's own space. In a static model it lies around the node's vertices." }
      - { offset: 0x3C, size: 4,  type: u32,    field: flags,            confidence: sourced, source: sfn, enum: node_flags }
      - { offset: 0x40, size: 12, type: float3, field: maximum bounds,   confidence: proven, doc: The opposite corner. }
      - { offset: 0x4C, size: 52, type: bytes,  field: reserved,         confidence: proven, value: 0 }
    links:
      name: { at: name_offset, of: text, section: node_names, doc: The node's name. }

  dummy:
    doc: A point with a direction, to which the game attaches weapons, effects and sounds.
    size: 64
    population: { sekiro: 20268, elden-ring: 88340 }
    fields:
      - { offset: 0x00, size: 12, type: float3, field: position,          confidence: sourced, source: sfn,
          doc: "The position is in the space of the parent node. The two directions seem to be in that space too." }
      - { offset: 0x0C, size: 4,  type: bytes,  field: colour,            confidence: proven, default: [255, 255, 255, 255],
          doc: "Alpha, red, green, blue. SoulsFormatsNEXT reads version 0x20010 in the reverse order." }
      - { offset: 0x10, size: 12, type: float3, field: forward,           confidence: sourced, source: sfn,
          doc: The direction that the point faces. }
      - { offset: 0x1C, size: 2,  type: i16,    field: reference id,      confidence: sourced, source: sfn,
          doc: The number by which the game asks for the point. }
      - { offset: 0x1E, size: 2,  type: i16,    field: parent node index, confidence: sourced, source: sfn, index: nodes, none: -1,
          doc: The node that the point is placed in. }
      - { offset: 0x20, size: 12, type: float3, field: upward,            confidence: sourced, source: sfn,
          doc: The point's up direction. }
      - { offset: 0x2C, size: 2,  type: i16,    field: attach node index, confidence: sourced, source: sfn, index: nodes, none: -1,
          doc: The node that the point follows. }
      - { offset: 0x2E, size: 1,  type: bool,   field: unknown 2E,        confidence: unknown }
      - { offset: 0x2F, size: 1,  type: bool,   field: use upward,        confidence: sourced, source: sfn, default: true,
          doc: Whether the game uses the up direction. }
      - { offset: 0x30, size: 4,  type: i32,    field: unknown 30,        confidence: unknown }
      - { offset: 0x34, size: 4,  type: i32,    field: unknown 34,        confidence: unknown }
      - { offset: 0x38, size: 8,  type: bytes,  field: reserved,          confidence: proven, value: 0 }

  skeleton_set:
    doc: Two more descriptions of the node tree, from version 0x2001A.
    size: 32
    fields:
      - { offset: 0x00, size: 2,  type: i16,   field: base count,  confidence: sourced, source: sfn }
      - { offset: 0x02, size: 2,  type: i16,   field: all count,   confidence: sourced, source: sfn }
      - { offset: 0x04, size: 4,  type: u32,   field: base offset, confidence: sourced, source: sfn }
      - { offset: 0x08, size: 4,  type: u32,   field: all offset,  confidence: sourced, source: sfn }
      - { offset: 0x0C, size: 20, type: bytes, field: reserved,    confidence: proven, value: 0 }
    links:
      base: { at: base_offset, count: base_count, of: skeleton_entry, section: skeleton_lists,
        doc: "The node tree again, with one entry for each node." }
      all:  { at: all_offset, count: all_count, of: skeleton_entry, section: skeleton_lists,
        doc: "The same tree, often in another order. How that order is derived is not known." }

  skeleton_entry:
    doc: One node's place in a skeleton list. Its first four numbers are positions in the same list, or -1.
    size: 16
    fields:
      - { offset: 0x00, size: 2, type: i16, field: parent,           confidence: sourced, source: sfn, default: -1 }
      - { offset: 0x02, size: 2, type: i16, field: first child,      confidence: sourced, source: sfn, default: -1 }
      - { offset: 0x04, size: 2, type: i16, field: next sibling,     confidence: sourced, source: sfn, default: -1 }
      - { offset: 0x06, size: 2, type: i16, field: previous sibling, confidence: sourced, source: sfn, default: -1 }
      - { offset: 0x08, size: 4, type: i32, field: node index,       confidence: sourced, source: sfn, index: nodes, none: -1,
          doc: The node that this entry stands for. }
      - { offset: 0x0C, size: 4, type: u32, field: reserved,         confidence: proven, value: 0 }

bits:
  node_flags:
    doc: What a node is used for.
    type: u32
    values:
      - { mask: 1, name: disabled,   confidence: sourced, source: sfn, doc: The node is switched off. }
      - { mask: 2, name: owns dummy, confidence: sourced, source: sfn, doc: A dummy refers to the node. }
      - { mask: 4, name: mesh,       confidence: sourced, source: sfn, doc: The node stands for a mesh. }
      - { mask: 8, name: bone,       confidence: sourced, source: sfn, doc: The node is a bone. }

records:
  model_entry:
    doc: Names a resource that parts can place.
    size: 40
    population: { elden-ring: 53503 }
    fields:
      - { offset: 0x00, size: 8, type: u64, field: name offset, confidence: proven }
      - { offset: 0x08, size: 4, type: u32, field: kind,        confidence: proven, allowed: [0, 2, 4, 5, 10] }
      - { offset: 0x0C, size: 4, type: i32, field: unknown 0C,  confidence: unknown }
      - { offset: 0x10, size: 8, type: u64, field: path offset, confidence: observed }
      - { offset: 0x18, size: 4, type: u32, field: part count,  confidence: proven, doc: How many parts name this model. }
      - { offset: 0x1C, size: 4, type: i32, field: unknown 1C,  confidence: unknown }
      - { offset: 0x20, size: 8, type: u64, field: unknown 20,  confidence: unknown, value: 0 }
    links:
      name: { at: name_offset, from: record, of: text, section: body }
      path: { at: path_offset, from: record, of: text, section: body, doc: A path on the developers' machines. }

  part:
    doc: One placement of a model. An offset of 0 means that the part has no such block.
    size: 192
    population: { elden-ring: 457108 }
    fields:
      - { offset: 0x00, size: 8,  type: u64,    field: name offset,        confidence: proven }
      - { offset: 0x08, size: 4,  type: i32,    field: unknown 08,         confidence: unknown }
      - { offset: 0x0C, size: 4,  type: u32,    field: kind,               confidence: proven, enum: part_kind }
      - { offset: 0x10, size: 4,  type: i32,    field: unknown 10,         confidence: unknown }
      - { offset: 0x14, size: 4,  type: i32,    field: model index,        confidence: proven, index: file.models.entries, none: -1 }
      - { offset: 0x18, size: 8,  type: u64,    field: path offset,        confidence: sourced, source: sfn }
      - { offset: 0x20, size: 12, type: float3, field: translation,        confidence: proven }
      - { offset: 0x2C, size: 12, type: float3, field: rotation,           confidence: proven, doc: In degrees. }
      - { offset: 0x38, size: 12, type: float3, field: scale,              confidence: proven, default: [1, 1, 1] }
      - { offset: 0x44, size: 12, type: bytes,  field: unknown 44,         confidence: unknown }
      - { offset: 0x50, size: 8,  type: u64,    field: groups offset,      confidence: proven }
      - { offset: 0x58, size: 8,  type: u64,    field: more groups offset, confidence: proven }
      - { offset: 0x60, size: 8,  type: u64,    field: entity offset,      confidence: proven }
      - { offset: 0x68, size: 8,  type: u64,    field: type data offset,   confidence: proven }
      - { offset: 0x70, size: 8,  type: u64,    field: graphics offset,    confidence: proven }
      - { offset: 0x78, size: 8,  type: u64,    field: scene offset,       confidence: proven }
      - { offset: 0x80, size: 8,  type: u64,    field: grass offset,       confidence: proven }
      - { offset: 0x88, size: 8,  type: u64,    field: block 88 offset,    confidence: proven }
      - { offset: 0x90, size: 8,  type: u64,    field: block 90 offset,    confidence: proven }
      - { offset: 0x98, size: 8,  type: u64,    field: tile load offset,   confidence: proven }
      - { offset: 0xA0, size: 8,  type: u64,    field: block A0 offset,    confidence: proven }
      - { offset: 0xA8, size: 8,  type: u64,    field: block A8 offset,    confidence: observed, games: [nightreign] }
      - { offset: 0xB0, size: 16, type: bytes,  field: unknown B0,         confidence: unknown, value: 0 }
    links:
      name:        { at: name_offset, from: record, of: text, section: body }
      path:        { at: path_offset, from: record, of: text, section: body, doc: A path on the developers' machines. }
      groups:      { <<: &block { from: record, absent: 0, of: bytes, section: body, align: 8 },
                     at: groups_offset, size: 392, doc: The draw and display groups. }
      more_groups: { <<: *block, at: more_groups_offset, size: 72, doc: A second block of display groups. }
      entity:      { <<: *block, at: entity_offset, end: type_data_offset, of: part_entity, single: true }
      type_data:
        doc: The data that depends on the part's kind. It runs up to the next block.
        at: type_data_offset
        from: record
        end: if graphics_offset != 0 then graphics_offset else block_88_offset
        section: body
        align: 8
        on: kind
        cases:
          enemy:     { is: [enemy, dummy_enemy], of: enemy }
          collision: { is: collision, of: collision }
          asset:     { is: asset, of: asset }
      graphics:    { <<: *block, at: graphics_offset,  size: 32, doc: Every kind has it except players and connecting collisions. }
      scene:       { <<: *block, at: scene_offset,     size: 80, doc: Only collisions have it. }
      grass:       { <<: *block, at: grass_offset,     size: 32, doc: Map pieces and assets have it. }
      block_88:    { <<: *block, at: block_88_offset,  size: 32, confidence: unknown, doc: Every kind has it. }
      block_90:    { <<: *block, at: block_90_offset,  size: 32, confidence: unknown, doc: Map pieces and assets have it. }
      tile_load:   { <<: *block, at: tile_load_offset, size: 32, doc: Every kind has it. }
      block_a0:    { <<: *block, at: block_a0_offset,  size: 32, confidence: unknown, doc: "Map pieces, assets and both kinds of collision have it." }
      block_a8:    { <<: *block, at: block_a8_offset,  size: 16, confidence: unknown, games: [nightreign] }

  part_entity:
    doc: The IDs by which event scripts address a part. It has 64 bytes in Elden Ring, and 80 in Nightreign.
    fields:
      - { offset: 0x00, size: 4,    type: i32,      field: entity ID,  confidence: sourced, source: sfn, doc: 0 and -1 name no entity. }
      - { offset: 0x04, size: 24,   type: bytes,    field: unknown 04, confidence: unknown }
      - { offset: 0x1C, size: 32,   type: "i32[8]", field: group IDs,  confidence: sourced, source: sfn }
      - { offset: 0x3C, size: rest, type: bytes,    field: unknown 3C, confidence: unknown }

  enemy:
    doc: The type data of an enemy, which has 192 bytes.
    fields:
      - { offset: 0x00, size: 12,   type: bytes, field: unknown 00, confidence: unknown }
      - { offset: 0x0C, size: 4,    type: i32,   field: NPC row,    confidence: sourced, source: sfn, doc: "The ID of a row of `NpcParam`." }
      - { offset: 0x10, size: rest, type: bytes, field: unknown 10, confidence: unknown }

  collision:
    doc: The type data of a collision, which has 80 bytes.
    fields:
      - { offset: 0x00, size: 1,    type: u8,    field: hit filter, confidence: proven, doc: It selects what collides with the part. }
      - { offset: 0x01, size: rest, type: bytes, field: unknown 01, confidence: unknown }

  asset:
    doc: The type data of an asset, which has 392 bytes.
    fields:
      - { offset: 0x00, size: 28,   type: bytes, field: unknown 00, confidence: unknown }
      - { offset: 0x1C, size: 2,    type: i16,   field: effect row, confidence: observed,
          doc: "The row of `AssetModelSfxParam` that gives the asset's effects, counted among the rows of its model, or -1." }
      - { offset: 0x1E, size: rest, type: bytes, field: unknown 1E, confidence: unknown }

enums:
  part_kind:
    doc: What a part is.
    type: u32
    values:
      - { value: 0,  name: map piece,            confidence: sourced, source: sfn }
      - { value: 2,  name: enemy,                confidence: sourced, source: sfn }
      - { value: 4,  name: player,               confidence: sourced, source: sfn }
      - { value: 5,  name: collision,            confidence: sourced, source: sfn }
      - { value: 9,  name: dummy asset,          confidence: sourced, source: sfn }
      - { value: 10, name: dummy enemy,          confidence: sourced, source: sfn }
      - { value: 11, name: connecting collision, confidence: sourced, source: sfn }
      - { value: 13, name: asset,                confidence: sourced, source: sfn }

claims:
  assets:
    says: A part is an asset.
    each: part
    holds: kind == part_kind::asset
    rate: true
    confidence: proven
    published: { elden-ring: 421253/457108 }

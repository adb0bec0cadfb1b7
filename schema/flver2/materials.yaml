records:
  material:
    doc: Ties meshes to a material definition outside the file, and overrides its textures.
    size: 32
    population: { sekiro: 43435, elden-ring: 87329 }
    fields:
      - { offset: 0x00, size: 4, type: u32, field: name offset,            confidence: proven }
      - { offset: 0x04, size: 4, type: u32, field: definition path offset, confidence: proven }
      - { offset: 0x08, size: 4, type: u32, field: texture count,          confidence: proven }
      - { offset: 0x0C, size: 4, type: u32, field: first texture index,    confidence: proven }
      - { offset: 0x10, size: 4, type: u32, field: string byte count,      confidence: proven,
          computed: "2 * (len(name) + len(definition) + 2 + sum(textures, len(it.path) + len(it.kind) + (if file.is_speedtree then 3 else 2)))",
          checked_when: file.version >= 0x20013 && file.version <= 0x2001A && !file.is_speedtree }
      - { offset: 0x14, size: 4, type: u32, field: GX list offset,         confidence: proven }
      - { offset: 0x18, size: 4, type: u32, field: material index,         confidence: sourced, source: sfn }
      - { offset: 0x1C, size: 4, type: u32, field: reserved,               confidence: proven, value: 0 }
    links:
      name:       { at: name_offset, of: text, section: material_strings }
      definition: { at: definition_path_offset, of: text, section: material_strings }
      textures:   { first: first_texture_index, count: texture_count, owns: textures }
      gx_list:    { at: gx_list_offset, absent: 0, in_pool: gx_items }

  texture_binding:
    doc: The texture in one slot of a material.
    size: 32
    population: { sekiro: 241231, elden-ring: 570781 }
    fields:
      - { offset: 0x00, size: 4,  type: u32,    field: path offset,      confidence: proven }
      - { offset: 0x04, size: 4,  type: u32,    field: kind name offset, confidence: proven }
      - { offset: 0x08, size: 8,  type: float2, field: scale,            confidence: proven, default: [1.0, 1.0] }
      - { offset: 0x10, size: 1,  type: u8,     field: U tiling,         confidence: sourced, source: sfn, enum: tiling }
      - { offset: 0x11, size: 1,  type: u8,     field: V tiling,         confidence: sourced, source: sfn, enum: tiling }
      - { offset: 0x12, size: 2,  type: bytes,  field: reserved,         confidence: proven, value: 0 }
      - { offset: 0x14, size: 12, type: float3, field: unknown values,   confidence: unknown }
    links:
      path: { at: path_offset, of: text, section: material_strings, pad: if file.is_speedtree then 2 else 0 }
      kind: { at: kind_name_offset, of: text, section: material_strings }

enums:
  tiling:
    doc: What a sampler does outside the texture.
    type: u8
    values:
      - { value: 0, name: None,         confidence: sourced, source: sfn }
      - { value: 1, name: Repeat,       confidence: sourced, source: sfn }
      - { value: 2, name: MirrorRepeat, confidence: sourced, source: sfn }
      - { value: 3, name: Clamp,        confidence: sourced, source: sfn }
      - { value: 4, name: Border,       confidence: sourced, source: sfn }
      - { value: 5, name: MirrorOnce,   confidence: sourced, source: sfn }

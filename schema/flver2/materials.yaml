records:
  material:
    doc: Ties meshes to a material definition outside the file, and overrides its textures.
    size: 32
    population: { sekiro: 43435, elden-ring: 87329 }
    fields:
      - { offset: 0x00, size: 4, type: u32, field: name offset,            confidence: proven }
      - { offset: 0x04, size: 4, type: u32, field: definition path offset, confidence: proven }
      - { offset: 0x08, size: 4, type: u32, field: texture count,          confidence: proven }
      - { offset: 0x0C, size: 4, type: u32, field: first texture index,    confidence: proven,
          doc: "The material's bindings are consecutive in the texture table, from this one." }
      - { offset: 0x10, size: 4, type: u32, field: string byte count,      confidence: proven,
          computed: string_bytes + (if file.is_speedtree then 2 * len(textures) else 0),
          checked_when: file.version >= 0x20013 && file.version <= 0x2001A && !file.is_speedtree,
          doc: The size of the strings of the material and of its bindings. Tools often leave it out of date. }
      - { offset: 0x14, size: 4, type: u32, field: GX list offset,         confidence: proven,
          doc: "The first of the material's GX items, or 0 for none." }
      - { offset: 0x18, size: 4, type: u32, field: material index,         confidence: sourced, source: sfn,
          doc: "Usually the material's position in the table, and never more. Meshes refer to the position, and not to this field." }
      - { offset: 0x1C, size: 4, type: u32, field: reserved,               confidence: proven, value: 0 }
    let:
      string_bytes:
        doc: Two bytes for each character and terminator of the name, the definition path, and each binding's path and kind.
        value: 2 * (len(name) + len(definition) + 2 + sum(textures, len(it.path) + len(it.kind) + 2))
        confidence: proven
    links:
      name:       { at: name_offset, of: text, section: material_strings,
        doc: The artist's name for the material. It need not be unique. }
      definition: { at: definition_path_offset, of: text, section: material_strings,
        doc: "The path of the definition. Elden Ring names a `.matxml` here, and loads the MATBIN with the same stem." }
      textures:   { first: first_texture_index, count: texture_count, owns: textures, doc: The material's texture slots. }
      gx_list:    { at: gx_list_offset, absent: 0, in_pool: gx_items, doc: "Extra shader settings, up to and including a terminator." }

  texture_binding:
    doc: The texture in one slot of a material.
    size: 32
    population: { sekiro: 241231, elden-ring: 570781 }
    fields:
      - { offset: 0x00, size: 4,  type: u32,    field: path offset,      confidence: proven }
      - { offset: 0x04, size: 4,  type: u32,    field: kind name offset, confidence: proven }
      - { offset: 0x08, size: 8,  type: float2, field: scale,            confidence: proven, default: [1.0, 1.0],
          doc: Scales the texture in U and V. }
      - { offset: 0x10, size: 1,  type: u8,     field: U tiling,         confidence: sourced, source: sfn, enum: tiling,
          doc: "The addressing mode along U. In Sekiro and Elden Ring it is 0 or 1, and equal to the next byte." }
      - { offset: 0x11, size: 1,  type: u8,     field: V tiling,         confidence: sourced, source: sfn, enum: tiling,
          doc: The addressing mode along V. }
      - { offset: 0x12, size: 2,  type: bytes,  field: reserved,         confidence: proven, value: 0 }
      - { offset: 0x14, size: 12, type: float3, field: unknown values,   confidence: unknown,
          doc: Nothing shows that these reach a shader. }
    links:
      path: { at: path_offset, of: text, section: material_strings, pad: if file.is_speedtree then 2 else 0,
        doc: "The texture. If the path is empty, the slot keeps the texture of the definition." }
      kind: { at: kind_name_offset, of: text, section: material_strings, doc: "The slot's name, as the definition has it." }

enums:
  tiling:
    doc: What a sampler does outside the texture.
    type: u8
    values:
      - { value: 0, name: None,         confidence: sourced, source: sfn, doc: Every binding with no path has this value. }
      - { value: 1, name: Repeat,       confidence: sourced, source: sfn, doc: Most bindings with a path have this value. }
      - { value: 2, name: MirrorRepeat, confidence: sourced, source: sfn,
          doc: Neither Sekiro nor Elden Ring uses this or any later code. }
      - { value: 3, name: Clamp,        confidence: sourced, source: sfn }
      - { value: 4, name: Border,       confidence: sourced, source: sfn }
      - { value: 5, name: MirrorOnce,   confidence: sourced, source: sfn }

records:
  mesh:
    doc: One drawable part of a model, with a single material.
    size: 48
    population: { sekiro: 44974, elden-ring: 89029 }
    fields:
      - { offset: 0x00, size: 1, type: bool,  field: dynamic,                         confidence: proven }
      - { offset: 0x01, size: 3, type: bytes, field: reserved,                        confidence: proven, value: 0 }
      - { offset: 0x04, size: 4, type: u32,   field: material index,                  confidence: proven, index: materials }
      - { offset: 0x08, size: 8, type: bytes, field: reserved,                        confidence: proven, value: 0 }
      - { offset: 0x10, size: 4, type: i32,   field: node index,                      confidence: proven, index: nodes, none: -1 }
      - { offset: 0x14, size: 4, type: u32,   field: bone palette count,              confidence: proven }
      - { offset: 0x18, size: 4, type: u32,   field: bounds offset,                   confidence: proven }
      - { offset: 0x1C, size: 4, type: u32,   field: bone palette offset,             confidence: proven }
      - { offset: 0x20, size: 4, type: u32,   field: face set reference count,        confidence: proven }
      - { offset: 0x24, size: 4, type: u32,   field: face set references offset,      confidence: proven }
      - { offset: 0x28, size: 4, type: u32,   field: vertex buffer reference count,   confidence: proven }
      - { offset: 0x2C, size: 4, type: u32,   field: vertex buffer references offset, confidence: proven }
    links:
      bounds:
        at: bounds_offset
        absent: 0
        section: mesh_bounds
        cases:
          aligned:  { of: aligned_box, when: file.version < 0x2001A }
          oriented: { of: oriented_box }
      bone_palette:   { at: bone_palette_offset, count: bone_palette_count, of: i32, index: nodes, none: -1, section: bone_palettes, empty: section_start }
      face_sets:      { at: face_set_references_offset, count: face_set_reference_count, of: u32, owns: face_sets, section: face_set_lists }
      vertex_buffers: { at: vertex_buffer_references_offset, count: vertex_buffer_reference_count, of: u32, owns: vertex_buffers, section: vertex_buffer_lists }
    order: { when: file.is_speedtree, links: [vertex_buffers, face_sets] }

  aligned_box:
    doc: A mesh's bounds before version 0x2001A.
    size: 24
    fields:
      - { offset: 0x00, size: 12, type: float3, field: minimum, confidence: observed }
      - { offset: 0x0C, size: 12, type: float3, field: maximum, confidence: observed }

  oriented_box:
    doc: A mesh's bounds from version 0x2001A.
    size: 36
    fields:
      - { offset: 0x00, size: 12, type: float3, field: half extents, confidence: observed }
      - { offset: 0x0C, size: 12, type: float3, field: rotation,     confidence: observed }
      - { offset: 0x18, size: 12, type: float3, field: centre,       confidence: observed }

  face_set:
    doc: The triangles of a mesh at one level of detail.
    size: if file.version > 0x20007 then 32 else 16
    population: { sekiro: 110365, elden-ring: 277113 }
    fields:
      - { offset: 0x00, size: 4, type: u32,  field: flags,             confidence: proven, enum: face_set_flags }
      - { offset: 0x04, size: 1, type: bool, field: triangle strip,    confidence: proven }
      - { offset: 0x05, size: 1, type: bool, field: cull backfaces,    confidence: observed }
      - { offset: 0x06, size: 2, type: i16,  field: unknown 06,        confidence: unknown }
      - { offset: 0x08, size: 4, type: u32,  field: index count,       confidence: proven }
      - { offset: 0x0C, size: 4, type: u32,  field: indices offset,    confidence: proven }
      - { offset: 0x10, size: 4, type: u32,  field: index byte length, confidence: proven, when: &long file.version > 0x20007, computed: size(indices) + size(edge_data) }
      - { offset: 0x14, size: 4, type: u32,  field: reserved,          confidence: proven, when: *long, value: 0 }
      - { offset: 0x18, size: 4, type: u32,  field: index width,       confidence: proven, when: *long }
      - { offset: 0x1C, size: 4, type: u32,  field: reserved,          confidence: proven, when: *long, value: 0 }
    let:
      index_bits: { value: if index_width != 0 then index_width else file.default_index_width, confidence: proven }
      is_edge_compressed: { value: flags.edge_compressed || index_bits == 8, confidence: sourced, source: sfn }
      is_full_detail: { value: flags.lod == 0 && !flags.motion_blur, confidence: observed }
    links:
      indices:   { at: indices_offset, from: data, count: index_count, of: u32, width: index_bits, when: "!is_edge_compressed", section: data, align: 16 }
      edge_data: { at: indices_offset, from: data, size: index_byte_length, of: bytes, when: is_edge_compressed, section: data, align: 16, confidence: sourced, source: sfn }

bits:
  face_set_flags:
    doc: What a face set is for.
    type: u32
    values:
      - { mask: 0x07000000, name: lod,             confidence: observed }
      - { mask: 0x01000000, name: LodLevel1,       confidence: sourced, source: sfn }
      - { mask: 0x02000000, name: LodLevel2,       confidence: sourced, source: sfn }
      - { mask: 0x04000000, name: LodLevelEx,      confidence: sourced, source: sfn }
      - { mask: 0x40000000, name: edge compressed, confidence: sourced, source: sfn }
      - { mask: 0x80000000, name: motion blur,     confidence: sourced, source: sfn }

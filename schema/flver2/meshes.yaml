records:
  mesh:
    doc: One drawable part of a model, with a single material.
    size: 48
    population: { sekiro: 44974, elden-ring: 89029 }
    fields:
      - { offset: 0x00, size: 1, type: bool,  field: dynamic,                         confidence: proven,
          doc: "Set for a skinned mesh, whose vertices are in model space. A static mesh's vertices are in the space of a node." }
      - { offset: 0x01, size: 3, type: bytes, field: reserved,                        confidence: proven, value: 0 }
      - { offset: 0x04, size: 4, type: u32,   field: material index,                  confidence: proven, index: materials,
          doc: The material that the whole mesh is drawn with. }
      - { offset: 0x08, size: 8, type: bytes, field: reserved,                        confidence: proven, value: 0 }
      - { offset: 0x10, size: 4, type: i32,   field: node index,                      confidence: proven, index: nodes, none: -1, checked_when: "false",
          doc: "The node that poses static vertices which do not name their own. If the node [does not exist](claim:mesh_names_a_node),
            leave the vertices as they are stored." }
      - { offset: 0x14, size: 4, type: u32,   field: bone palette count,              confidence: proven }
      - { offset: 0x18, size: 4, type: u32,   field: bounds offset,                   confidence: proven,
          doc: "0 when the mesh has no bounds." }
      - { offset: 0x1C, size: 4, type: u32,   field: bone palette offset,             confidence: proven,
          doc: The start of the palette section when the palette is empty. }
      - { offset: 0x20, size: 4, type: u32,   field: face set reference count,        confidence: proven }
      - { offset: 0x24, size: 4, type: u32,   field: face set references offset,      confidence: proven }
      - { offset: 0x28, size: 4, type: u32,   field: vertex buffer reference count,   confidence: proven }
      - { offset: 0x2C, size: 4, type: u32,   field: vertex buffer references offset, confidence: proven }
    links:
      bounds:
        doc: A box around the mesh. Its form depends on the version.
        at: bounds_offset
        absent: 0
        section: mesh_bounds
        cases:
          aligned:  { of: aligned_box, when: file.version < 0x2001A }
          oriented: { of: oriented_box }
      bone_palette:   { at: bone_palette_offset, count: bone_palette_count, of: i32, index: nodes, none: -1, section: bone_palettes, empty: section_start, confidence: observed,
        doc: "The node for each bone index that a vertex can hold. When it is empty, bone indices are node indices." }
      face_sets:      { at: face_set_references_offset, count: face_set_reference_count, of: u32, owns: face_sets, section: face_set_lists,
        doc: "The mesh's face sets, stored as indices into the table. Two meshes may share one." }
      vertex_buffers: { at: vertex_buffer_references_offset, count: vertex_buffer_reference_count, of: u32, owns: vertex_buffers, section: vertex_buffer_lists,
        doc: "The mesh's buffers, stored as indices into the table. Each holds other attributes of the same vertices." }
    order: { when: file.is_speedtree, links: [vertex_buffers, face_sets] }

  aligned_box:
    doc: A mesh's bounds before version 0x2001A.
    size: 24
    fields:
      - { offset: 0x00, size: 12, type: float3, field: minimum, confidence: observed,
          doc: "The least X, Y and Z of the vertices." }
      - { offset: 0x0C, size: 12, type: float3, field: maximum, confidence: observed, doc: "The greatest X, Y and Z." }

  oriented_box:
    doc: A mesh's bounds from version 0x2001A.
    size: 36
    fields:
      - { offset: 0x00, size: 12, type: float3, field: half extents, confidence: observed,
          doc: Half the box's size along each of its own axes. SoulsFormatsNEXT takes this for a minimum. }
      - { offset: 0x0C, size: 12, type: float3, field: rotation,     confidence: observed,
          doc: "Euler angles in radians, for `Rz · Rx · Ry` with row vectors. SoulsFormatsNEXT takes this for a maximum." }
      - { offset: 0x18, size: 12, type: float3, field: centre,       confidence: observed,
          doc: "The centre of the box, in the space of the posed vertices." }

  face_set:
    doc: The triangles of a mesh at one level of detail.
    size: if file.version > 0x20007 then 32 else 16
    population: { sekiro: 110365, elden-ring: 277113 }
    fields:
      - { offset: 0x00, size: 4, type: u32,  field: flags,             confidence: proven, enum: face_set_flags,
          doc: "The level of detail, and whether the set is for motion blur." }
      - { offset: 0x04, size: 1, type: bool, field: triangle strip,    confidence: proven,
          doc: Set when the indices are a strip. Otherwise each three are a triangle. }
      - { offset: 0x05, size: 1, type: bool, field: cull backfaces,    confidence: observed,
          doc: When it is clear the triangles are drawn from both sides. }
      - { offset: 0x06, size: 2, type: i16,  field: unknown 06,        confidence: unknown, doc: Most often 1. }
      - { offset: 0x08, size: 4, type: u32,  field: index count,       confidence: proven }
      - { offset: 0x0C, size: 4, type: u32,  field: indices offset,    confidence: proven,
          doc: It counts from the start of the data block. }
      - { offset: 0x10, size: 4, type: u32,  field: index byte length, confidence: proven, when: &long file.version > 0x20007, computed: size(indices) + size(edge_data),
          doc: "The size of the indices, without padding." }
      - { offset: 0x14, size: 4, type: u32,  field: reserved,          confidence: proven, when: *long, value: 0 }
      - { offset: 0x18, size: 4, type: u32,  field: index width,       confidence: proven, when: *long,
          doc: "In bits: 16 or 32, or 0 for the header's default. 8 means Edge compression." }
      - { offset: 0x1C, size: 4, type: u32,  field: reserved,          confidence: proven, when: *long, value: 0 }
    let:
      index_bits: { value: if index_width != 0 then index_width else file.default_index_width, confidence: proven,
        doc: "The width of the indices: the set's own, or else the header's." }
      is_edge_compressed: { value: flags.edge_compressed || index_bits == 8, confidence: sourced, source: sfn,
        doc: Whether the indices have the PlayStation 3's compression. }
      is_full_detail: { value: flags.lod == 0 && !flags.motion_blur, confidence: observed,
        doc: "Neither a coarser level nor a motion-blur set: `flags & 0x87000000` is 0." }
    links:
      indices:   { at: indices_offset, from: data, count: index_count, of: u32, width: index_bits, when: "!is_edge_compressed", section: data, align: 16,
        doc: Vertex numbers within the mesh's own buffers. }
      edge_data: { at: indices_offset, from: data, size: index_byte_length, of: bytes, when: is_edge_compressed, section: data, align: 16, confidence: sourced, source: sfn,
        doc: "Edge-compressed indices. Their encoding is not described, so they stay bytes." }

bits:
  face_set_flags:
    doc: What a face set is for.
    type: u32
    values:
      - { mask: 0x07000000, name: lod,             confidence: observed,
          doc: "The level of detail, 0 being the finest. Elden Ring uses 3 and 4 for distant substitutes." }
      - { mask: 0x01000000, name: LodLevel1,       confidence: sourced, source: sfn,
          doc: "The level's lowest bit, as SoulsFormatsNEXT names it." }
      - { mask: 0x02000000, name: LodLevel2,       confidence: sourced, source: sfn, doc: The level's middle bit. }
      - { mask: 0x04000000, name: LodLevelEx,      confidence: sourced, source: sfn, doc: The level's highest bit. }
      - { mask: 0x40000000, name: edge compressed, confidence: sourced, source: sfn,
          doc: The indices have the PlayStation 3's compression. }
      - { mask: 0x80000000, name: motion blur,     confidence: sourced, source: sfn,
          doc: The set is a copy of another for motion blur. Leave it out when drawing or exporting. }

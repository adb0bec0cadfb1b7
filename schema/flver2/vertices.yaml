records:
  vertex_buffer:
    doc: Some attributes of every vertex of a mesh, interleaved.
    size: 32
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: ordinal,            confidence: proven }
      - { offset: 0x04, size: 4, type: u32,   field: layout index,       confidence: proven, index: buffer_layouts }
      - { offset: 0x08, size: 4, type: u32,   field: vertex stride,      confidence: proven }
      - { offset: 0x0C, size: 4, type: u32,   field: vertex count,       confidence: proven }
      - { offset: 0x10, size: 8, type: bytes, field: reserved,           confidence: proven, value: 0 }
      - { offset: 0x18, size: 4, type: u32,   field: buffer byte length, confidence: proven, computed: if file.version > 0x20005 then len(data) else 0 }
      - { offset: 0x1C, size: 4, type: u32,   field: buffer offset,      confidence: proven }
    let:
      is_edge_compressed: { value: ordinal & 0x60000000 != 0, confidence: sourced, source: sfn }
    links:
      data: { at: buffer_offset, from: data, size: vertex_stride * vertex_count, of: bytes, section: data, align: 16 }

  buffer_layout:
    doc: What one vertex of a buffer holds.
    size: 16
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: member count,   confidence: proven }
      - { offset: 0x04, size: 8, type: bytes, field: reserved,       confidence: proven, value: 0 }
      - { offset: 0x0C, size: 4, type: u32,   field: members offset, confidence: proven }
    links:
      members: { at: members_offset, count: member_count, of: layout_member, section: layout_members }

  layout_member:
    doc: One attribute of a vertex.
    size: 20
    fields:
      - { offset: 0x00, size: 4, type: u32, field: stream,           confidence: sourced, source: sfn, when: "!file.is_speedtree" }
      - { offset: 0x00, size: 2, type: u16, field: speedtree stream, confidence: proven, games: [elden-ring], when: file.is_speedtree }
      - { offset: 0x02, size: 2, type: u16, field: modifier,         confidence: proven, games: [elden-ring], when: file.is_speedtree }
      - { offset: 0x04, size: 4, type: u32, field: offset,           confidence: proven }
      - { offset: 0x08, size: 4, type: u32, field: member type,      confidence: proven, enum: member_type }
      - { offset: 0x0C, size: 4, type: u32, field: semantic,         confidence: proven, enum: semantic }
      - { offset: 0x10, size: 4, type: u32, field: semantic index,   confidence: proven }
    let:
      is_per_instance: { value: modifier == 0x8000, confidence: proven, games: [elden-ring] }

enums:
  semantic:
    doc: What a vertex attribute is for.
    type: u32
    values:
      - { value: 0,  name: position,     confidence: observed }
      - { value: 1,  name: bone weights, confidence: observed }
      - { value: 2,  name: bone indices, confidence: observed }
      - { value: 3,  name: normal,       confidence: observed }
      - { value: 5,  name: UV,           confidence: observed }
      - { value: 6,  name: tangent,      confidence: observed }
      - { value: 7,  name: bitangent,    confidence: observed }
      - { value: 10, name: colour,       confidence: observed }

  member_type:
    doc: How a vertex attribute is stored. Its meaning also depends on the semantic.
    type: u32
    values:
      - { value: 0x00, name: Float1,         with: { bytes: 4 },  confidence: sourced, source: sfn }
      - { value: 0x01, name: Float2,         with: { bytes: 8 },  confidence: observed }
      - { value: 0x02, name: Float3,         with: { bytes: 12 }, confidence: observed }
      - { value: 0x03, name: Float4,         with: { bytes: 16 }, confidence: observed }
      - { value: 0x10, name: Color,          with: { bytes: 4 },  confidence: observed }
      - { value: 0x11, name: Ubyte4,         with: { bytes: 4 },  confidence: observed }
      - { value: 0x12, name: Byte4,          with: { bytes: 4 },  confidence: observed }
      - { value: 0x13, name: Ubyte4Norm,     with: { bytes: 4 },  confidence: observed }
      - { value: 0x14, name: Byte4Norm,      with: { bytes: 4 },  confidence: sourced, source: sfn }
      - { value: 0x15, name: Short2,         with: { bytes: 4 },  confidence: observed }
      - { value: 0x16, name: Short4,         with: { bytes: 8 },  confidence: observed }
      - { value: 0x17, name: Ushort2,        with: { bytes: 4 },  confidence: sourced, source: sfn }
      - { value: 0x18, name: Ushort4,        with: { bytes: 8 },  confidence: observed }
      - { value: 0x1A, name: Short4Norm,     with: { bytes: 8 },  confidence: observed }
      - { value: 0x2D, name: Half2,          with: { bytes: 4 },  confidence: observed }
      - { value: 0x2E, name: Half4,          with: { bytes: 8 },  confidence: observed }
      - { value: 0x2F, name: Byte4E,         with: { bytes: 4 },  confidence: observed }
      - { value: 0xF0, name: EdgeCompressed, with: { bytes: 1 },  confidence: sourced, source: sfn }

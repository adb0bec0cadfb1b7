records:
  vertex_buffer:
    doc: Some attributes of every vertex of a mesh, interleaved.
    size: 32
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: ordinal,            confidence: proven,
          doc: The buffer's number within its mesh. The bits 0x60000000 mark Edge
            compression. }
      - { offset: 0x04, size: 4, type: u32,   field: layout index,       confidence: proven, index: buffer_layouts,
          doc: The layout of each vertex. }
      - { offset: 0x08, size: 4, type: u32,   field: vertex stride,      confidence: proven,
          doc: The bytes from one vertex to the next. Use it even where the layout adds up to another size. }
      - { offset: 0x0C, size: 4, type: u32,   field: vertex count,       confidence: proven }
      - { offset: 0x10, size: 8, type: bytes, field: reserved,           confidence: proven, value: 0 }
      - { offset: 0x18, size: 4, type: u32,   field: buffer byte length, confidence: proven, computed: if file.version > 0x20005 then len(data) else 0,
          doc: Stride times count. Version 0x20005 leaves it 0. }
      - { offset: 0x1C, size: 4, type: u32,   field: buffer offset,      confidence: proven,
          doc: It counts from the start of the data block. }
    let:
      is_edge_compressed: { value: ordinal & 0x60000000 != 0, confidence: sourced, source: sfn,
        doc: Whether the vertices have the PlayStation 3's compression. }
    links:
      data: { at: buffer_offset, from: data, size: vertex_stride * vertex_count, of: bytes, section: data, align: 16,
        doc: "The vertices, which the layout decodes." }

  buffer_layout:
    doc: What one vertex of a buffer holds.
    size: 16
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: member count,   confidence: proven }
      - { offset: 0x04, size: 8, type: bytes, field: reserved,       confidence: proven, value: 0 }
      - { offset: 0x0C, size: 4, type: u32,   field: members offset, confidence: proven }
    links:
      members: { at: members_offset, count: member_count, of: layout_member, section: layout_members,
        doc: "The attributes, in the order in which a vertex stores them." }

  layout_member:
    doc: One attribute of a vertex.
    size: 20
    fields:
      - { offset: 0x00, size: 4, type: u32, field: stream,           confidence: sourced, source: sfn, when: "!file.is_speedtree",
          doc: The vertex stream that supplies the attribute. }
      - { offset: 0x00, size: 2, type: u16, field: speedtree stream, confidence: proven, games: [elden-ring], when: file.is_speedtree,
          doc: "The stream, in a SpeedTree model. The offsets start again in each stream." }
      - { offset: 0x02, size: 2, type: u16, field: modifier,         confidence: proven, games: [elden-ring], when: file.is_speedtree,
          doc: "0x8000 marks an attribute that comes with each instance, and is not in the file." }
      - { offset: 0x04, size: 4, type: u32, field: offset,           confidence: proven, doc: It counts from the start of the vertex. }
      - { offset: 0x08, size: 4, type: u32, field: member type,      confidence: proven, enum: member_type,
          doc: How the attribute is stored. }
      - { offset: 0x0C, size: 4, type: u32, field: semantic,         confidence: proven, enum: semantic,
          doc: What the attribute is for. }
      - { offset: 0x10, size: 4, type: u32, field: semantic index,   confidence: proven,
          doc: Tells apart attributes of one semantic. The numbers may have gaps. }
    let:
      is_per_instance: { value: modifier == per_instance_modifier, confidence: proven, games: [elden-ring],
        doc: "Whether the game supplies the attribute, so that it takes no bytes in the buffer." }

enums:
  semantic:
    doc: What a vertex attribute is for.
    type: u32
    values:
      - { value: 0,  name: position,     confidence: observed, doc: Where the vertex is. Cloth has two positions. }
      - { value: 1,  name: bone weights, confidence: observed,
          doc: How much each bone moves the vertex. The weights need not add up to one. }
      - { value: 2,  name: bone indices, confidence: observed,
          doc: "The bones that move the vertex: nodes, or entries of the mesh's palette." }
      - { value: 3,  name: normal,       confidence: observed,
          doc: The surface's direction. In a static mesh its W names the vertex's node. }
      - { value: 5,  name: UV,           confidence: observed,
          doc: "Texture coordinates, and also blend weights and vegetation data." }
      - { value: 6,  name: tangent,      confidence: observed, doc: The first axis of a normal map. }
      - { value: 7,  name: bitangent,    confidence: observed, doc: The second axis of a normal map. }
      - { value: 10, name: colour,       confidence: observed, doc: "Red, green, blue and alpha." }

  member_type:
    doc: How a vertex attribute is stored. Its meaning also depends on the semantic.
    type: u32
    values:
      - { value: 0x00, name: Float1,         with: { bytes: 4 },  confidence: sourced, source: sfn }
      - { value: 0x01, name: Float2,         with: { bytes: 8 },  confidence: observed }
      - { value: 0x02, name: Float3,         with: { bytes: 12 }, confidence: observed }
      - { value: 0x03, name: Float4,         with: { bytes: 16 }, confidence: observed }
      - { value: 0x10, name: Color,          with: { bytes: 4 },  confidence: observed }
      - { value: 0x11, name: Ubyte4,         with: { bytes: 4 },  confidence: observed,
          doc: "Also spelt UByte4, as the other unsigned types are." }
      - { value: 0x12, name: Byte4,          with: { bytes: 4 },  confidence: observed }
      - { value: 0x13, name: Ubyte4Norm,     with: { bytes: 4 },  confidence: observed }
      - { value: 0x14, name: Byte4Norm,      with: { bytes: 4 },  confidence: sourced, source: sfn }
      - { value: 0x15, name: Short2,         with: { bytes: 4 },  confidence: observed }
      - { value: 0x16, name: Short4,         with: { bytes: 8 },  confidence: observed }
      - { value: 0x17, name: Ushort2,        with: { bytes: 4 },  confidence: sourced, source: sfn }
      - { value: 0x18, name: Ushort4,        with: { bytes: 8 },  confidence: observed }
      - { value: 0x1A, name: Short4Norm,     with: { bytes: 8 },  confidence: observed }
      - { value: 0x2D, name: Half2,          with: { bytes: 4 },  confidence: observed, games: [elden-ring],
          doc: IEEE half floats when it is a UV. SpeedTree models use it. }
      - { value: 0x2E, name: Half4,          with: { bytes: 8 },  confidence: observed,
          doc: "IEEE half floats when it is a UV, but biased integers when it is a normal." }
      - { value: 0x2F, name: Byte4E,         with: { bytes: 4 },  confidence: observed }
      - { value: 0xF0, name: EdgeCompressed, with: { bytes: 1 },  confidence: sourced, source: sfn,
          doc: "The PlayStation 3's compression, which is not described." }

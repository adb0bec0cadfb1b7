records:
  header:
    doc: The start of the file, which counts the tables that follow it.
    size: 128
    population: { sekiro: 14459, elden-ring: 22169 }
    fields:
      - { offset: 0x00, size: 6,  type: char,   field: magic,               confidence: proven, value: "FLVER\0", required: true }
      - { offset: 0x06, size: 2,  type: char,   field: byte order,          confidence: proven, allowed: ["L\0", "B\0"], required: true,
          doc: "`L` on PC. `B` makes every number big-endian, and UTF-16 text too." }
      - { offset: 0x08, size: 4,  type: u32,    field: version,             confidence: proven, required: true, default: 0x2001A,
          allowed: [0x20005, 0x20007, 0x20009, 0x2000B, 0x2000C, 0x2000D, 0x2000E, 0x2000F, 0x20010, 0x20013, 0x20014,
                    0x20016, 0x20017, 0x2001A, 0x2001B, 0x20021],
          doc: "Decides which fields some records have, and how the file is aligned. See [versions](versions.md)." }
      - { offset: 0x0C, size: 4,  type: u32,    field: data offset,         confidence: proven,
          doc: Where the data block starts. The offsets of indices and vertices count from here. }
      - { offset: 0x10, size: 4,  type: u32,    field: data length,         confidence: proven,
          doc: "The size of the data block, with its padding." }
      - { offset: 0x14, size: 4,  type: u32,    field: dummy count,         confidence: proven }
      - { offset: 0x18, size: 4,  type: u32,    field: material count,      confidence: proven }
      - { offset: 0x1C, size: 4,  type: u32,    field: node count,          confidence: proven }
      - { offset: 0x20, size: 4,  type: u32,    field: mesh count,          confidence: proven }
      - { offset: 0x24, size: 4,  type: u32,    field: vertex buffer count, confidence: proven }
      - { offset: 0x28, size: 12, type: float3, field: minimum bounds,      confidence: observed,
          doc: "One corner of the box around every posed vertex, or in a SpeedTree model around its instance. See [header bounds](space.md#header-bounds)." }
      - { offset: 0x34, size: 12, type: float3, field: maximum bounds,      confidence: observed, doc: The opposite corner. }
      - { offset: 0x40, size: 4,  type: u32,    field: visible face count,  confidence: observed,
          doc: "The number of triangles that are not degenerate, outside the motion-blur sets. Tools often leave it out of date." }
      - { offset: 0x44, size: 4,  type: u32,    field: total face count,    confidence: observed,
          doc: "The number of triangles in all face sets, including degenerate ones. SpeedTree models leave out their coarser levels." }
      - { offset: 0x48, size: 1,  type: u8,     field: default index width, confidence: proven,
          doc: "The width in bits for face sets whose own width is 0. Later games leave it 0." }
      - { offset: 0x49, size: 1,  type: bool,   field: UTF-16 strings,      confidence: proven, default: true,
          doc: "Always set in Sekiro and Elden Ring. When it is clear, strings are Shift-JIS and end with a single zero byte." }
      - { offset: 0x4A, size: 1,  type: u8,     field: unknown 4A,          confidence: unknown,
          doc: "Always 0 in Sekiro and Elden Ring, SpeedTree models aside." }
      - { offset: 0x4B, size: 1,  type: u8,     field: unknown 4B,          confidence: unknown,
          doc: "0 in every PC file that was checked." }
      - { offset: 0x4C, size: 4,  type: u32,    field: unknown 4C,          confidence: unknown,
          doc: "Always 0 in Sekiro and Elden Ring, SpeedTree models aside." }
      - { offset: 0x50, size: 4,  type: u32,    field: face set count,      confidence: proven }
      - { offset: 0x54, size: 4,  type: u32,    field: buffer layout count, confidence: proven }
      - { offset: 0x58, size: 4,  type: u32,    field: texture count,       confidence: proven }
      - { offset: 0x5C, size: 2,  type: bytes,  field: unknown 5C,          confidence: unknown,
          doc: The first byte is 0. The second is 2 in version 0x2001A and 0 before it. }
      - { offset: 0x5E, size: 10, type: bytes,  field: reserved,            confidence: proven, value: 0 }
      - { offset: 0x68, size: 2,  type: u16,    field: unknown 68,          confidence: unknown, when: version >= 0x20014,
          doc: "Usually 4. It is 5 in SpeedTree models, and then a GX terminator's length leaves out its header." }
      - { offset: 0x6A, size: 2,  type: u16,    field: special modifier,    confidence: proven, when: version >= 0x20014,
          doc: "0x8000 marks a [SpeedTree model](speedtree.md)." }
      - { offset: 0x68, size: 4,  type: u32,    field: unknown 68 wide,     confidence: unknown, when: version < 0x20014,
          doc: Before version 0x20014 these four bytes are one number. }
      - { offset: 0x6C, size: 20, type: bytes,  field: reserved,            confidence: proven, value: 0, when: version <= 0x2001A }
      - { offset: 0x6C, size: 8,  type: bytes,  field: reserved early,      confidence: observed, value: 0, when: version > 0x2001A, games: &late [armored-core-6, nightreign],
          doc: After version 0x2001A the last reserved range has a field in its middle. These bytes come before that field. }
      - { offset: 0x74, size: 4,  type: u32,    field: unknown 74,          confidence: unknown, when: version > 0x2001A, games: *late,
          doc: "0x10 in Nightreign, and in some Armored Core 6 models." }
      - { offset: 0x78, size: 8,  type: bytes,  field: reserved late,       confidence: observed, value: 0, when: version > 0x2001A, games: *late,
          doc: The rest of the last reserved range. }
    let:
      is_speedtree: { value: special_modifier == speedtree_modifier, confidence: proven, games: [elden-ring],
        doc: Whether this is a SpeedTree model. The version alone does not tell. }
      is_big_endian: { value: 'byte_order == "B\0"', confidence: sourced, source: sfn, doc: Numbers and UTF-16 text are big-endian. }
      uv_divisor: { value: if version < 0x2000E then 1024 else 2048, confidence: sourced, source: sfn, doc: The number by which a 16-bit UV is divided. }
    refuse:
      - { when: version < 0x20000, says: "this is a FLVER0 model, which is another format", other_format: true }
      - { when: version > 0x20021, says: "this version of FLVER2 is newer than any that the schema describes" }
    links:
      dummies:        { count: dummy_count, of: dummy, doc: The attachment points. }
      materials:      { count: material_count, of: material, doc: "The materials, which meshes name by index." }
      nodes:          { count: node_count, of: node, doc: "The transforms, which form a forest." }
      meshes:         { count: mesh_count, of: mesh, doc: The drawable parts. A model may have none. }
      face_sets:      { count: face_set_count, of: face_set, doc: "The face sets of all meshes, in mesh order." }
      vertex_buffers: { count: vertex_buffer_count, of: vertex_buffer, doc: "The vertex buffers of all meshes, in mesh order." }
      buffer_layouts: { count: buffer_layout_count, of: buffer_layout, doc: "The vertex layouts, which buffers name by index." }
      textures:       { count: texture_count, of: texture_binding, doc: The texture bindings of all materials. }
      skeleton:       { of: skeleton_set, when: version >= 0x2001A, confidence: sourced, source: sfn,
        doc: Two more lists of the nodes. }
      gx_items:       { pool: true, of: gx_item, until: it.ends_list, section: gx_area, confidence: proven,
        doc: "The GX area, as one run of items. Materials point into it. They may share a list, and a list may belong to no material." }

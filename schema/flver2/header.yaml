records:
  header:
    doc: The start of the file, which counts the tables that follow it.
    size: 128
    population: { sekiro: 14459, elden-ring: 22169 }
    fields:
      - { offset: 0x00, size: 6,  type: char,   field: magic,               confidence: proven, value: "FLVER\0", required: true }
      - { offset: 0x06, size: 2,  type: char,   field: byte order,          confidence: proven, allowed: ["L\0", "B\0"], required: true }
      - { offset: 0x08, size: 4,  type: u32,    field: version,             confidence: proven, required: true, default: 0x2001A,
          allowed: [0x20005, 0x20007, 0x20009, 0x2000B, 0x2000C, 0x2000D, 0x2000E, 0x2000F, 0x20010, 0x20013, 0x20014,
                    0x20016, 0x20017, 0x2001A, 0x2001B, 0x20021] }
      - { offset: 0x0C, size: 4,  type: u32,    field: data offset,         confidence: proven }
      - { offset: 0x10, size: 4,  type: u32,    field: data length,         confidence: proven }
      - { offset: 0x14, size: 4,  type: u32,    field: dummy count,         confidence: proven }
      - { offset: 0x18, size: 4,  type: u32,    field: material count,      confidence: proven }
      - { offset: 0x1C, size: 4,  type: u32,    field: node count,          confidence: proven }
      - { offset: 0x20, size: 4,  type: u32,    field: mesh count,          confidence: proven }
      - { offset: 0x24, size: 4,  type: u32,    field: vertex buffer count, confidence: proven }
      - { offset: 0x28, size: 12, type: float3, field: minimum bounds,      confidence: observed }
      - { offset: 0x34, size: 12, type: float3, field: maximum bounds,      confidence: observed }
      - { offset: 0x40, size: 4,  type: u32,    field: visible face count,  confidence: observed }
      - { offset: 0x44, size: 4,  type: u32,    field: total face count,    confidence: observed }
      - { offset: 0x48, size: 1,  type: u8,     field: default index width, confidence: proven }
      - { offset: 0x49, size: 1,  type: bool,   field: UTF-16 strings,      confidence: proven, default: true }
      - { offset: 0x4A, size: 1,  type: u8,     field: unknown 4A,          confidence: unknown }
      - { offset: 0x4B, size: 1,  type: u8,     field: unknown 4B,          confidence: unknown }
      - { offset: 0x4C, size: 4,  type: u32,    field: unknown 4C,          confidence: unknown }
      - { offset: 0x50, size: 4,  type: u32,    field: face set count,      confidence: proven }
      - { offset: 0x54, size: 4,  type: u32,    field: buffer layout count, confidence: proven }
      - { offset: 0x58, size: 4,  type: u32,    field: texture count,       confidence: proven }
      - { offset: 0x5C, size: 2,  type: bytes,  field: unknown 5C,          confidence: unknown }
      - { offset: 0x5E, size: 10, type: bytes,  field: reserved,            confidence: proven, value: 0 }
      - { offset: 0x68, size: 2,  type: u16,    field: unknown 68,          confidence: unknown, when: version >= 0x20014 }
      - { offset: 0x6A, size: 2,  type: u16,    field: special modifier,    confidence: proven, when: version >= 0x20014 }
      - { offset: 0x68, size: 4,  type: u32,    field: unknown 68 wide,     confidence: unknown, when: version < 0x20014 }
      - { offset: 0x6C, size: 20, type: bytes,  field: reserved,            confidence: proven, value: 0, when: version <= 0x2001A }
      - { offset: 0x6C, size: 8,  type: bytes,  field: reserved early,      confidence: observed, value: 0, when: version > 0x2001A, games: &late [armored-core-6, nightreign] }
      - { offset: 0x74, size: 4,  type: u32,    field: unknown 74,          confidence: unknown, when: version > 0x2001A, games: *late }
      - { offset: 0x78, size: 8,  type: bytes,  field: reserved late,       confidence: observed, value: 0, when: version > 0x2001A, games: *late }
    let:
      is_speedtree: { value: special_modifier == 0x8000, confidence: proven, games: [elden-ring] }
    refuse:
      - { when: version < 0x20000, says: "this is a FLVER0 model, which is another format", other_format: true }
      - { when: version > 0x20021, says: "this version of FLVER2 is newer than any that the schema describes" }
    links:
      dummies:        { count: dummy_count, of: dummy }
      materials:      { count: material_count, of: material }
      nodes:          { count: node_count, of: node }
      meshes:         { count: mesh_count, of: mesh }
      face_sets:      { count: face_set_count, of: face_set }
      vertex_buffers: { count: vertex_buffer_count, of: vertex_buffer }
      buffer_layouts: { count: buffer_layout_count, of: buffer_layout }
      textures:       { count: texture_count, of: texture_binding }
      skeleton:       { of: skeleton_set, when: version >= 0x2001A, confidence: sourced, source: sfn }
      gx_items:       { pool: true, of: gx_item, until: it.ends_list, section: gx_area, confidence: proven }

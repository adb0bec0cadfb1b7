layout:
  doc: The order in which the games' own files are written. A reader must follow the offsets, since tools write other orders.
  undescribed: movable
  confidence: proven
  checked_when: version >= 0x20013 && version <= 0x2001A
  pad_to: if is_speedtree then 2048 else if version in [0x2000F, 0x20010] then 32 else 1
  optional_tail: 2048
  sections:
    skeleton_lists:      { align: 16, doc: "The skeleton set's two lists, from version 0x2001A." }
    layout_members:      { align: 16, doc: The members of each layout. }
    mesh_bounds:         { align: 16, doc: The bounds of each mesh that has them. }
    bone_palettes:       { align: 16, doc: The bone palette of each mesh. }
    face_set_lists:      { align: 16, doc: The face set references of each mesh. }
    vertex_buffer_lists: { align: 16, doc: The vertex buffer references of each mesh. }
    gx_area:             { align: 16, doc: "The GX lists, one after another." }
    material_strings:    { align: 16,
      doc: "For each material its name and definition path, then the path and kind of each of its bindings." }
    node_names:          { align: 16, doc: The name of each node. }
    data:
      doc: For each mesh the indices of its face sets, then its vertex buffers, each on a multiple of 16 bytes.
      start: data_offset
      size: data_length
      align: if is_speedtree then 2048 else if version <= 0x20010 then 32 else 16
      pad_to: 16

layout:
  confidence: proven
  checked_when: version >= 0x20013 && version <= 0x2001A
  pad_to: if is_speedtree then 2048 else if version in [0x2000F, 0x20010] then 32 else 1
  optional_tail: 2048
  sections:
    skeleton_lists:      { align: 16 }
    layout_members:      { align: 16 }
    mesh_bounds:         { align: 16 }
    bone_palettes:       { align: 16 }
    face_set_lists:      { align: 16 }
    vertex_buffer_lists: { align: 16 }
    gx_area:             { align: 16 }
    material_strings:    { align: 16 }
    node_names:          { align: 16 }
    data:
      start: data_offset
      size: data_length
      align: if is_speedtree then 2048 else if version <= 0x20010 then 32 else 16
      pad_to: 16

claims:
  documented_order:
    says: Every offset in the file is the one that the documented order and alignment give.
    holds: placed()
    confidence: proven
    published: &every_model { sekiro: 14459/14459, elden-ring: 22169/22169 }
  nothing_hidden:
    says: Every byte that no record points to is zero.
    holds: uncovered() == 0
    confidence: proven
    published: *every_model
  data_block_aligned:
    says: The data block starts and ends on a multiple of 16 bytes.
    holds: data_offset % 16 == 0 && data_length % 16 == 0
    confidence: proven
  data_block_covered:
    says: The data block is as long as its indices and vertices, each array rounded up to 16 bytes.
    holds: data_length == sum(face_sets, align(size(it.indices), 16)) + sum(vertex_buffers, align(size(it.data), 16))
    confidence: proven
    published: *every_model
  arrays_aligned:
    says: Each array of indices or vertices starts on a multiple of 16 bytes.
    holds: all(face_sets, it.indices_offset % 16 == 0) && all(vertex_buffers, it.buffer_offset % 16 == 0)
    confidence: proven
  indices_before_vertices:
    says: In the data block a mesh's indices come before its vertices, SpeedTree models aside.
    each: mesh
    when: "!file.is_speedtree && len(face_sets) > 0 && len(vertex_buffers) > 0"
    holds: face_sets[len(face_sets) - 1].indices_offset <= vertex_buffers[0].buffer_offset
    confidence: proven
  face_sets_in_mesh_order:
    says: Read mesh by mesh, the face set references count up from 0 through the whole table.
    holds: flat(map(meshes, indices(it.face_sets))) == map(face_sets, position(it))
    confidence: proven
    published: *every_model
  vertex_buffers_in_mesh_order:
    says: Read mesh by mesh, the vertex buffer references count up from 0 through the whole table.
    holds: flat(map(meshes, indices(it.vertex_buffers))) == map(vertex_buffers, position(it))
    confidence: proven
    published: *every_model
  node_names_aligned:
    says: The first node's name starts on a multiple of 16 bytes.
    doc: The wiki does not mention this gap. The survey found it in every one of its models.
    when: len(nodes) > 0
    holds: nodes[0].name_offset % 16 == 0
    confidence: observed
    source: survey
  file_ends_with_data:
    says: The file ends with its data block, or is padded from there to a multiple of 2,048 bytes.
    holds: file_size() == data_offset + data_length || file_size() == align(data_offset + data_length, 2048)
    confidence: observed
    games: [elden-ring]

  rebuild:
    says: A writer that follows the documented order rebuilds the file, byte for byte, from its tables, vertices and indices.
    doc: The wiki's own writer rebuilt all 14,064 distinct files of Sekiro and all 20,557 of Elden Ring. A census counts every copy.
    probe: rebuild
    confidence: proven
  reencode:
    says: Decoding a vertex buffer and encoding it again, with rounding, gives the same bytes.
    doc: >-
      The wiki checked the 45,371 buffers of Sekiro's distinct files, the 83,004 of Elden Ring's, and the 967 of
      its SpeedTree models. A census counts every copy.
    each: vertex_buffer
    probe: reencode
    confidence: proven

  speedtree_models:
    says: A model is a SpeedTree.
    holds: is_speedtree
    rate: true
    confidence: proven
    games: [elden-ring]
    published: { elden-ring: 119/22169 }
  speedtree_version:
    says: A SpeedTree model has version 0x20014.
    when: is_speedtree
    holds: version == 0x20014
    confidence: proven
    games: [elden-ring]
    published: &every_tree { elden-ring: 119/119 }
  speedtree_paths_padded:
    says: In a SpeedTree model one more UTF-16 zero follows each texture path.
    each: texture_binding
    when: file.is_speedtree
    holds: kind_name_offset == end(path) + 2
    confidence: proven
    games: [elden-ring]
  speedtree_data_aligned:
    says: A SpeedTree model's data block starts on a multiple of 2,048 bytes.
    when: is_speedtree
    holds: data_offset % 2048 == 0
    confidence: proven
    games: [elden-ring]
    published: *every_tree
  speedtree_vertices_first:
    says: In a SpeedTree model a mesh's vertices come before its indices.
    each: mesh
    when: file.is_speedtree && len(face_sets) > 0 && len(vertex_buffers) > 0
    holds: vertex_buffers[len(vertex_buffers) - 1].buffer_offset <= face_sets[0].indices_offset
    confidence: proven
    games: [elden-ring]
  speedtree_file_padded:
    says: A SpeedTree model's size is a multiple of 2,048 bytes.
    when: is_speedtree
    holds: file_size() % 2048 == 0
    confidence: proven
    games: [elden-ring]
    published: *every_tree
  speedtree_one_face_set:
    says: Each mesh of a SpeedTree model has one face set.
    each: mesh
    when: file.is_speedtree
    holds: len(face_sets) == 1
    confidence: observed
    games: [elden-ring]

  versions_of_dark_souls:
    says: A Dark Souls model has a version from 0x2000B to 0x2000D.
    holds: version >= 0x2000B && version <= 0x2000D
    confidence: sourced
    source: sfn
    games: [dark-souls]
  versions_of_dark_souls_2:
    says: A Dark Souls II model has version 0x20010.
    holds: version == 0x20010
    confidence: sourced
    source: sfn
    games: [dark-souls-2]
  versions_of_bloodborne:
    says: A Bloodborne or Dark Souls III model has version 0x20013 or 0x20014.
    holds: version in [0x20013, 0x20014]
    confidence: sourced
    source: sfn
    games: [bloodborne, dark-souls-3]
  versions_of_armored_core_6:
    says: An Armored Core 6 model has version 0x20017 or 0x2001B.
    holds: version in [0x20017, 0x2001B]
    confidence: sourced
    source: sfn
    games: [armored-core-6]
  versions_of_nightreign:
    says: A Nightreign model has version 0x20021.
    holds: version == 0x20021
    confidence: sourced
    source: sfn
    games: [nightreign]
  header_74_is_16:
    says: After version 0x2001A, the header's word at 0x74 is 0x10.
    doc: In the survey, that was so in all 43 Nightreign models and in 9 of the 26 from Armored Core 6.
    when: version > 0x2001A
    holds: unknown_74 == 0x10
    rate: true
    confidence: observed
    source: survey
    games: [armored-core-6, nightreign]
  early_sets_inherit_width:
    says: Before version 0x20013 a face set leaves its index width to the header.
    each: face_set
    when: file.version < 0x20013
    holds: index_width == 0
    confidence: sourced
    source: sfn
    games: &early [dark-souls, dark-souls-2]
  early_data_aligned:
    says: Up to version 0x20010 the data block starts on a multiple of 32 bytes.
    when: version <= 0x20010
    holds: data_offset % 32 == 0
    confidence: sourced
    source: sfn
    games: *early
  early_file_padded:
    says: A file of version 0x2000F or 0x20010 ends on a multiple of 32 bytes.
    when: version in [0x2000F, 0x20010]
    holds: file_size() % 32 == 0
    confidence: sourced
    source: sfn
    games: [dark-souls-2]
  long_terminators:
    says: In version 0x20010 a GX terminator is 28 bytes long.
    each: gx_item
    when: is_terminator && file.version == 0x20010
    holds: length == 28
    confidence: observed
    source: survey
    games: [dark-souls-2]

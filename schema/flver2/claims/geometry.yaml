claims:
  full_detail_comes_first:
    says: A mesh has at most one full-detail face set, and lists it first.
    each: mesh
    holds: all(skip(face_sets, 1), !it.is_full_detail)
    confidence: proven
    published: &every_mesh { sekiro: 44974/44974, elden-ring: 89029/89029 }
  mesh_has_full_detail:
    says: A mesh has a full-detail face set.
    each: mesh
    holds: any(face_sets, it.is_full_detail)
    rate: true
    part_of: mesh_kinds
    confidence: proven
    published: { sekiro: 43312/44974, elden-ring: 83740/89029 }
  mesh_is_only_coarse:
    says: A mesh has face sets, but only of coarser levels.
    each: mesh
    holds: len(face_sets) > 0 && all(face_sets, it.flags.lod != 0)
    rate: true
    part_of: mesh_kinds
    confidence: proven
    published: { sekiro: 1662/44974, elden-ring: 5279/89029 }
  mesh_has_no_face_set:
    says: A mesh has no face set.
    each: mesh
    holds: len(face_sets) == 0
    rate: true
    part_of: mesh_kinds
    confidence: proven
    published: { sekiro: 0/44974, elden-ring: 10/89029 }
  one_cull_byte_a_mesh:
    says: All face sets of a mesh have the same cull byte.
    each: mesh
    holds: all(face_sets, it.cull_backfaces) || all(face_sets, !it.cull_backfaces)
    confidence: proven
    published: *every_mesh
  material_has_both_sides:
    says: A model has a material that is used by both a one-sided and a two-sided mesh.
    holds: >-
      len(distinct(flat(map(meshes, m => map(m.face_sets, m.material_index * 2 + (if it.cull_backfaces then 1 else 0))))))
      > len(distinct(map(filter(meshes, len(it.face_sets) > 0), it.material_index)))
    rate: true
    confidence: observed
    games: [sekiro]
  mesh_is_two_sided:
    says: A mesh is two-sided.
    doc: >-
      Shadow proxies aside, the wiki counts about 8,200 such meshes in Sekiro, with 19.4 million triangles: roofs,
      walls and the `AMSN_light_e` lights among them.
    each: mesh
    holds: any(face_sets, !it.cull_backfaces)
    rate: true
    confidence: observed
    games: [sekiro]

  mesh_names_a_node:
    says: A mesh's node index is -1 or names one of the nodes.
    doc: The wiki found static meshes with no usable node in the installs. What the games do with them is not known.
    each: mesh
    holds: node_index >= -1 && node_index < len(file.nodes)
    rate: true
    confidence: observed
  mesh_has_no_palette:
    says: A mesh has no bone palette.
    each: mesh
    holds: bone_palette_count == 0
    rate: true
    confidence: proven
    published: { sekiro: 44972/44974, elden-ring: 89027/89029 }
  empty_palette_offset:
    says: An empty bone palette points at the start of the palette section.
    each: mesh
    when: bone_palette_count == 0
    holds: bone_palette_offset == section_start(bone_palettes)
    confidence: proven
    published: { sekiro: 44972/44972, elden-ring: 89027/89027 }
  mesh_has_no_bounds:
    says: A mesh's bounds offset is 0.
    each: mesh
    holds: bounds_offset == 0
    rate: true
    confidence: proven
    published: { sekiro: 2/44974, elden-ring: 969/89029 }
  aligned_mesh_bounds:
    says: Before version 0x2001A, a mesh's bounds are the minimum and maximum of its vertices.
    doc: That was so in the survey for all 32 retail meshes.
    each: mesh
    when: present(bounds.aligned)
    probe: mesh_bounds
    confidence: observed
    source: survey
    games: [dark-souls-2, bloodborne, dark-souls-3]
  oriented_mesh_bounds:
    says: From version 0x2001A, a mesh's bounds are an oriented box that fits its posed vertices.
    doc: >-
      In the survey the box fitted all 17 of Elden Ring's retail meshes. Among mods it fitted 219 of that game's 248 and
      64 of Sekiro's 65. Taken as a minimum and a maximum, the same floats fitted 1 of those 330.
    each: mesh
    when: present(bounds.oriented)
    probe: mesh_bounds
    rate: true
    confidence: observed
    source: survey
  empty_mesh_bounds:
    says: The bounds of a mesh with no face set and no buffer hold an infinity or a NaN.
    each: mesh
    when: len(face_sets) == 0 && len(vertex_buffers) == 0 && present(bounds.oriented)
    holds: >-
      any(bounds.oriented.half_extents, it - it != 0.0) || any(bounds.oriented.rotation, it - it != 0.0)
      || any(bounds.oriented.centre, it - it != 0.0)
    rate: true
    confidence: observed
    games: [elden-ring]

  one_vertex_count_a_mesh:
    says: All buffers of a mesh have the same number of vertices.
    each: mesh
    holds: len(distinct(map(vertex_buffers, it.vertex_count))) <= 1
    confidence: observed
  ordinals_count_up:
    says: A buffer's ordinal is its place in its mesh's list.
    doc: Nightreign leaves gaps, such as 0, 1, 2, 4, 7.
    each: mesh
    over: vertex_buffers
    holds: it.ordinal == nth(it)
    confidence: observed
  listed_semantics:
    says: A layout member has one of the eight listed semantics.
    each: layout_member
    holds: >-
      semantic in [semantic::position, semantic::bone_weights, semantic::bone_indices, semantic::normal, semantic::uv,
      semantic::tangent, semantic::bitangent, semantic::colour]
    confidence: observed
  attribute_limits:
    says: A layout stores at most 2 colours, 3 tangents and 8 UV attributes.
    doc: The wiki counted stored attributes, so the claim leaves out the UV members that come with a SpeedTree's instances.
    each: buffer_layout
    holds: >-
      count(members, it.semantic == semantic::uv && !it.is_per_instance) <= 8
      && count(members, it.semantic == semantic::tangent) <= 3 && count(members, it.semantic == semantic::colour) <= 2
    confidence: observed

  sets_state_their_width:
    says: A face set states an index width of 16 or 32 bits.
    each: face_set
    holds: index_width in [16, 32]
    confidence: proven
    published: &every_set { sekiro: 110365/110365, elden-ring: 277113/277113 }
  narrow_indices:
    says: A face set has 16-bit indices.
    each: face_set
    holds: index_bits == 16
    rate: true
    part_of: index_widths
    confidence: proven
    published: { sekiro: 110157/110365, elden-ring: 276754/277113 }
  wide_indices:
    says: A face set has 32-bit indices.
    each: face_set
    holds: index_bits == 32
    rate: true
    part_of: index_widths
    confidence: proven
    published: { sekiro: 208/110365, elden-ring: 359/277113 }
  no_strips:
    says: A face set is a triangle list, not a strip.
    each: face_set
    holds: "!triangle_strip"
    confidence: proven
    published: *every_set
  whole_triangles:
    says: A face set's index count is a multiple of three.
    each: face_set
    holds: index_count % 3 == 0
    confidence: proven
    published: *every_set
  no_restart_markers:
    says: No face set holds the restart marker of its width.
    each: face_set
    holds: if index_bits == 16 then !any(indices, it == strip_restart) else !any(indices, it == wide_strip_restart)
    confidence: proven
    published: *every_set
  wide_sets_use_ffff:
    says: A 32-bit face set uses 0xFFFF, as an ordinary index.
    doc: The value occurs 519 times in Sekiro and 1,047 times in Elden Ring.
    each: face_set
    when: index_bits == 32
    holds: any(indices, it == strip_restart)
    rate: true
    confidence: proven
    published: { sekiro: 177/208, elden-ring: 356/359 }
  strip_rule:
    says: A strip, unrolled with its restarts and its alternating order, gives triangles that wind as those of a list do.
    doc: The wiki rates this rule Proven, and also says that neither game has a strip. So no retail file of these games can test it.
    each: face_set
    when: triangle_strip
    probe: winding
    confidence: proven
  winding:
    says: In a full-detail face set that culls back faces, most triangles face away from `cross(b − a, c − a)`.
    doc: >-
      The front is taken from the stored normals. Shadow proxies, whose material is `M[Shadow]`, wind the other way. The
      wiki found the rule on all 26,286 other such face sets of Sekiro. This claim counts the proxies too, so it has no
      published figure. In the survey the rule held on 1,472 of 1,488 meshes, strips among them.
    each: face_set
    when: is_full_detail && cull_backfaces
    probe: winding
    rate: true
    confidence: observed
    source: [wiki, survey]
  far_levels:
    says: A face set is of level 3 or higher.
    each: face_set
    holds: flags.lod >= 3
    rate: true
    confidence: observed
    games: [elden-ring]
  no_edge_compression:
    says: Outside the PlayStation 3, no indices or vertices are Edge-compressed.
    holds: "!any(face_sets, it.is_edge_compressed) && !any(vertex_buffers, it.is_edge_compressed)"
    confidence: sourced
    source: sfn
  face_set_06_is_1:
    says: A face set's word at 0x06 is 1.
    each: face_set
    holds: unknown_06 == 1
    rate: true
    confidence: observed
    published: { sekiro: 85996/110365, elden-ring: 149048/277113 }
  face_set_06_range_sekiro:
    says: A face set's word at 0x06 is at most 371.
    each: face_set
    holds: unknown_06 <= 371
    confidence: observed
    games: [sekiro]
  face_set_06_range_elden_ring:
    says: A face set's word at 0x06 is at most 285.
    each: face_set
    holds: unknown_06 <= 285
    confidence: observed
    games: [elden-ring]

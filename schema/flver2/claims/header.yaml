claims:
  little_endian:
    says: A PC model is little-endian.
    holds: byte_order == "L\0"
    confidence: proven
  strings_are_utf_16:
    says: A model's strings are UTF-16.
    holds: utf_16_strings
    confidence: proven

  versions_in_use:
    says: A model has version 0x20013, 0x20014, 0x20016 or 0x2001A.
    holds: version in [0x20013, 0x20014, 0x20016, 0x2001A]
    confidence: proven
    published: &every_model { sekiro: 14459/14459, elden-ring: 22169/22169 }
  version_20013:
    says: A model that is not a SpeedTree has version 0x20013.
    when: "!is_speedtree"
    holds: version == 0x20013
    rate: true
    part_of: versions
    confidence: proven
    published: { sekiro: 1/14459, elden-ring: 1/22050 }
  version_20014:
    says: A model that is not a SpeedTree has version 0x20014.
    doc: Elden Ring's two are `FC_M_0000_M` and `FG_A_0000_M`.
    when: "!is_speedtree"
    holds: version == 0x20014
    rate: true
    part_of: versions
    confidence: proven
    published: { sekiro: 2/14459, elden-ring: 2/22050 }
  version_20016:
    says: A model that is not a SpeedTree has version 0x20016.
    when: "!is_speedtree"
    holds: version == 0x20016
    rate: true
    part_of: versions
    confidence: proven
    published: { sekiro: 14/14459, elden-ring: 0/22050 }
  version_2001a:
    says: A model that is not a SpeedTree has version 0x2001A.
    when: "!is_speedtree"
    holds: version == 0x2001A
    rate: true
    part_of: versions
    confidence: proven
    published: { sekiro: 14442/14459, elden-ring: 22047/22050 }

  header_index_width:
    says: The header's index width is 0, or 16 in a SpeedTree model.
    holds: default_index_width == (if is_speedtree then 16 else 0)
    confidence: proven
    published: *every_model
  header_4a_4c_5c_are_zero:
    says: The header's byte at 0x4A, its word at 0x4C and its byte at 0x5C are 0, SpeedTree models aside.
    when: "!is_speedtree"
    holds: unknown_4a == 0 && unknown_4c == 0 && unknown_5c[0] == 0
    confidence: proven
    published: { sekiro: 14459/14459, elden-ring: 22050/22050 }
  header_4b_is_zero:
    says: The header's byte at 0x4B is 0.
    holds: unknown_4b == 0
    confidence: observed
  header_5d_is_2:
    says: The header's byte at 0x5D is 2 in version 0x2001A.
    when: version == 0x2001A
    holds: unknown_5c[1] == 2
    confidence: proven
    published: { sekiro: 14442/14442, elden-ring: 22047/22047 }
  header_5d_is_0_earlier:
    says: The header's byte at 0x5D is 0 before version 0x2001A, SpeedTree models included.
    when: version < 0x2001A
    holds: unknown_5c[1] == 0
    confidence: proven
    published: { sekiro: 17/17, elden-ring: 122/122 }
  header_68:
    says: The header's u16 at 0x68 is 0 before version 0x20014, 5 in a SpeedTree model, and otherwise 4.
    holds: if version < 0x20014 then unknown_68_wide & 0xFFFF == 0 else unknown_68 == (if is_speedtree then 5 else 4)
    confidence: proven
    published: *every_model

  header_bounds:
    says: In a model with no scaled node, the header's bounds are the box of all its posed vertices, SpeedTree models aside.
    doc: A node is scaled when a component of its scale is more than 0.001 from 1. A SpeedTree model's bounds are those of its instance.
    when: "!is_speedtree && all(nodes, n => all(n.scale, abs(it - 1.0) <= 0.001))"
    probe: header_bounds
    rate: true
    confidence: observed
    published: { sekiro: 13040/13054, elden-ring: 21174/21174 }
  header_bounds_when_scaled:
    says: In a model with a scaled node, the header's bounds are that box too, with each node's scale passed on to its children.
    doc: >-
      Over all models with vertices, scaled or not, the wiki found that box in 14,250 of Sekiro's 14,272 and in 21,935 of Elden
      Ring's 21,938.
    when: "!is_speedtree && any(nodes, n => any(n.scale, abs(it - 1.0) > 0.001))"
    probe: header_bounds
    rate: true
    confidence: observed

  total_face_count:
    says: The total face count counts every triangle of every face set, even if it is degenerate or for motion blur.
    when: all(face_sets, !it.triangle_strip)
    holds: &counts_all total_face_count == sum(face_sets, it.index_count / 3)
    confidence: proven
    games: [sekiro]
    published: { sekiro: 14459/14459 }
  total_face_count_elden_ring:
    says: Outside version 0x20014, the total face count is the number of triangles in all face sets.
    when: version != 0x20014 && all(face_sets, !it.triangle_strip)
    holds: *counts_all
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 22048/22048 }
  total_face_count_20014:
    says: In version 0x20014, the total face count leaves out the face sets that have a bit of 0x7F000000.
    doc: These are Elden Ring's SpeedTree models and two others. Bloodborne's models of this version count every face set.
    when: version == 0x20014
    holds: total_face_count == sum(face_sets, if it.flags & 0x7F000000 == 0 then it.index_count / 3 else 0)
    rate: true
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 120/121 }
  visible_face_count:
    says: Where the total counts every face set, the visible face count is the number of non-degenerate triangles outside the motion-blur sets.
    doc: The exceptions include `_S.flver` models, and their count can exceed their number of triangles.
    when: *counts_all
    probe: visible_face_count
    rate: true
    confidence: observed
    published: { sekiro: 14358/14459, elden-ring: 21771/22048 }

  model_has_no_mesh:
    says: A model has no mesh at all.
    holds: len(meshes) == 0
    rate: true
    confidence: observed
    source: survey

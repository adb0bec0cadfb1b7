questions:
  header_zeros:
    asks: Are the header's bytes from 0x4A to 0x4F ever used?
    about: [header.unknown_4a, header.unknown_4b, header.unknown_4c]
    settled_by: >-
      A census of console files and of the older games. A model in which one of them is not zero could be compared with
      similar models.
  header_version_words:
    asks: What do the header's byte at 0x5D and its words at 0x68 and 0x74 select? Their values go with the version.
    about: [header.unknown_5c, header.unknown_68, header.unknown_68_wide, header.unknown_74]
    settled_by: >-
      A trace of the game's model loader that shows which branches read them, or two retail models of one version that
      differ in one of them.
  face_set_word:
    asks: What is a face set's [word at 0x06](face-sets.md#the-word-at-0x06)?
    about: face_set.unknown_06
    settled_by: Change it in one model, and compare frame captures of that model's draw calls before and after.
  binding_floats:
    asks: What are a texture binding's three floats?
    about: texture_binding.unknown_values
    settled_by: Give them values that are easy to recognise, and search the constant buffers of a captured frame for them.
  dummy_words:
    asks: What are a dummy's byte at 0x2E and its two words?
    about: dummy
    settled_by: Change one at a time on a dummy that carries a visible effect, and watch that effect in the game.
  material_index:
    asks: Why is a [material's index](materials.md#the-material-index) sometimes less than its position?
    settled_by: A rule that predicts the index from the model's other materials, written as a claim and tested on a whole install.
  node_bounds:
    asks: >-
      Which vertices do the bounds of a node cover in a skinned model? The box around all that the node moves fits static
      models, but only about half of the nodes of skinned ones.
    about: node.minimum_bounds
    settled_by: A formula over the vertices that a node moves, which gives the stored bounds on a whole install.
  skeleton_order:
    asks: What decides the order of the second skeleton list?
    about: skeleton_set.all
    settled_by: A comparison of the list with the bone order of the same character's animation skeleton.
  odd_totals:
    asks: >-
      Why do a few models' [bounds](claim:header_bounds_when_scaled) match no pose, and why do some
      [face counts](claim:visible_face_count) not match the triangles?
    settled_by: A census of a whole install names such models. What they have in common would be the next claim to test.
  gx_unnamed_words:
    asks: What are the unnamed words of the [named GX items](gx-items.md)?
    about: [gx_decal, gx00_101, gx00_102, gx_emissive, gx_displacement, gx_translucency, gx_snow_mask, gx_water,
      gx_parallax, gx_albedo_colour, gx15_100, gx_scroll, gx_soft_volume, gx_damage, gx_damage_tiling]
    settled_by: >-
      Give a word a value that is easy to recognise, find that value in the constant buffers of a captured frame, and
      read how the shader uses it.
  gx_unnamed_items:
    asks: What is in `GX18` and `GXUD`?
    settled_by: Payloads from retail models, compared with the materials that carry them.
  gxmd_ids:
    asks: What do the IDs of [GXMD](gx.md#gxmd) stand for, and what does its flag do?
    about: gxmd_entry.item_id
    settled_by: Trace each ID to a shader's constant in a captured frame, as was done for [one ID](claim:gxmd_237_is_metallic).
  sekiro_level_of_detail:
    asks: What picks the level of detail in Sekiro?
    settled_by: Frame captures of one model at measured distances, or a trace of the code that picks its face set.
  empty_slots:
    asks: What decides whether an [empty slot](textures.md#empty-slots) gets a file or a single texel?
    settled_by: Frame captures of materials that differ in one property and leave the same slot empty.
  dangling_indices:
    asks: What do the games do with [indices that are out of range](real-files.md#indices-out-of-range)?
    settled_by: Capture a frame that draws such a mesh, and read which matrix its vertex shader is given.

# What the wiki saw in captured frames and in the games' code. Files cannot confirm or refute any of it.
claims:
  sekiro_uploads_the_block:
    says: Sekiro uploads the data block unchanged, as one immutable buffer that serves both for indices and for vertices.
    doc: One frame used 238 buffers for vertices, indices and shader resources, and 129 were exactly the data block of a map, object, character or part.
    uncheckable: &ashina Five frames captured at the Ashina Castle gate.
    confidence: observed
    games: [sekiro]
  sekiro_draws_whole_face_sets:
    says: Each of Sekiro's draws from a data block is one whole face set, and never a motion-blur one.
    doc: >-
      There were 5,357 such draws, 1,063 of them in the frame whose buffers were compared. Level 0 had 3,086, level 1
      had 1,140 and level 2 had 1,131. In 1,380 of them the mesh had a motion-blur set that went unused.
    uncheckable: *ashina
    confidence: observed
    games: [sekiro]
  elden_ring_uploads_the_block:
    says: Elden Ring uploads the data block unchanged, into a buffer whose size is rounded up.
    doc: >-
      FLVER bytes were found in 176 of the frame's 251 buffers. In 165 of those the index binding spanned a whole data
      block and the vertex bindings were the file's vertex buffers.
    uncheckable: One captured frame, matched against every model in the binders of characters, parts, assets and the maps m10 and m60.
    confidence: observed
    games: [elden-ring]
  elden_ring_draws_whole_face_sets:
    says: Each of Elden Ring's indexed draws has the first index, count and width of exactly one face set.
    doc: >-
      The frames had 2,734, 1,979, 2,562 and 1,850 such draws, 9,125 together. Level 0 had 8,446, level 1 had 247, level
      2 had 420 and level 3 had 12. None was of level 4 or 5, or of a motion-blur set.
    uncheckable: Four frames captured at the Stormveil gate.
    confidence: observed
    games: [elden-ring]
  cull_byte_is_obeyed:
    says: Sekiro culls back faces exactly when a face set's cull byte is set.
    doc: >-
      In the G-buffer pass, all 2,391 draws with the byte set culled and none of the 692 without it did. The shadow
      passes agreed, except for 95 draws that had it set and did not cull.
    uncheckable: *ashina
    confidence: observed
    games: [sekiro]

  sekiro_binds_by_name:
    says: Sekiro binds a texture at the register where the program names the same `Texture2D_N`.
    doc: That was so for all 16,211 textures that had a path in the model or in the definition.
    uncheckable: *ashina
    confidence: observed
    games: [sekiro]
  elden_ring_binds_by_slot:
    says: Elden Ring binds `Texture2D_N` at the slot register of the metaparam texture whose name has that N.
    doc: Each frame had 117 to 122 programs with 426 to 449 textures, and no exception.
    uncheckable: &ten_frames Ten frames captured at the Stormveil gate.
    confidence: observed
    games: [elden-ring]
  n_is_not_the_register:
    says: The N of `Texture2D_N` is not the texture's register.
    doc: >-
      The two were equal for 42 of the 273 textures of 60 programs in Sekiro, and for 122 of 442 in Elden Ring. Sekiro's
      DetailBlend reads `Texture2D_7` at register 1 and `Texture2D_2` at 7. Elden Ring had `Texture2D_7` at t10 and
      `Texture2D_11` at t2.
    uncheckable: One captured frame of each game.
    confidence: observed
  sekiro_fills_by_family:
    says: In Sekiro the material's family decides what an empty slot gets.
    doc: >-
      The frames had 829 empty slots: 510 in character families, 313 in layered map families and 6 in `MetallicTex`. A
      frame at the Ashina idol drew 24 families. Fourteen bound a texture of 16 texels or fewer. The other ten (landscape,
      sky, emissive, translucency and mesh decals) bound no texture under 64 texels, so they show no empty slot.
    uncheckable: *ashina
    confidence: observed
    games: [sekiro]
  elden_ring_fills_both_ways:
    says: Elden Ring uses both Sekiro's system texture files and textures of one texel.
    doc: >-
      Each frame had 3,000 to 3,600 bindings. A file was bound only where the metaparam's default has its name. The white
      texel was at `Mask1Map` in 61 of 101 bindings of `M[AMSN_V]_Grass2`, and in all 30 of `P[ChrCustomize][FaceHair]`.
    uncheckable: *ten_frames
    confidence: observed
    games: [elden-ring]
  gxmd_237_is_metallic:
    says: In the `MetallicValue` and `MetallicValue_MeshDecal` families, entry 237 of `GXMD` 123 is the metallic mix.
    doc: The definition calls it `snp_0_float_0_0`, and the G-buffer programs read it from `cb2[20].x`.
    uncheckable: The shader programs of those two families.
    confidence: observed
    games: [sekiro]
  speedtree_attributes:
    says: Among the Half4 UV members of a SpeedTree vertex outside a billboard, index 2 has its rest position in XYZ, and index 3 its texture coordinates in XY.
    uncheckable: Running the game's SpeedTree vertex programs.
    confidence: proven
    games: [elden-ring]

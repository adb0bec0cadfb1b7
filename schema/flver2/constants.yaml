constants:
  header_bounds_tolerance:
    { value: 0.001, confidence: observed, doc: "How far header bounds may be from the vertices' box, as a fraction of its largest bound plus the margin." }
  header_bounds_margin:
    { value: 1.0, confidence: observed, doc: The metres added to the largest bound before that fraction is taken. }
  mesh_bounds_tolerance:
    { value: 0.01, confidence: observed, games: [elden-ring], doc: "How far a mesh's bounds may be from its vertices, as a fraction of the mesh's size." }
  normal_node_version:
    { value: 0x20010, confidence: observed, games: [dark-souls, dark-souls-2],
      doc: "From this version a static vertex names its node in its normal's W. Earlier versions use its first bone index." }
  last_palette_version:
    { value: 0x20010, confidence: observed, games: [dark-souls, dark-souls-2],
      doc: "The last version in which the games' own meshes usually have bone palettes. In later versions nearly all palettes come from tools." }
  gloss_weight:
    { value: 0.95, confidence: observed, doc: "A surface's roughness is `1 − gloss_weight × √gloss`." }
  bgra_dummy_version:
    { value: 0x20010, confidence: sourced, source: sfn, games: [dark-souls-2], doc: The one version whose dummy colours are BGRA and not ARGB. }
  empty_bounds:
    { value: 3.4028234663852886e+38, confidence: proven, doc: "The largest f32. A node with empty bounds has it as its minimum, and its negative as its maximum." }
  strip_restart:
    { value: 0xFFFF, confidence: proven, doc: The index that restarts a 16-bit strip. In a 32-bit set it names a vertex. }
  wide_strip_restart:
    { value: 0xFFFFFFFF, confidence: proven, doc: The index that restarts a 32-bit strip. }
  last_misstated_tangent_version:
    { value: 0x2000D, confidence: observed, games: [dark-souls],
      doc: "Up to this version a buffer may store a Ubyte4Norm tangent after the normal that its layout does not list, or lack a listed one." }
  own_index_width_version:
    { value: 0x20013, confidence: sourced, source: sfn, doc: From this version a face set states its own index width. }
  oriented_bounds_version:
    { value: 0x2001A, confidence: observed, doc: From this version a mesh's bounds are an oriented box. }
  gx_terminator_id:
    { value: 0x7FFFFFFF, confidence: proven, doc: "The identifier that ends a GX list, as a number in the file's byte order." }
  padded_terminator_version:
    { value: 0x20010, confidence: observed, games: [dark-souls-2], doc: The version whose GX terminators have a payload of zeros. }
  padded_terminator_payload:
    { value: 16, confidence: observed, games: [dark-souls-2], doc: The size of that payload. }
  speedtree_position_index:
    { value: 2, confidence: proven, games: [elden-ring], doc: The semantic index of the Half4 UV member whose XYZ is a SpeedTree vertex's rest position. }
  speedtree_uv_index:
    { value: 3, confidence: proven, games: [elden-ring], doc: The semantic index of the Half4 UV member whose XY is a SpeedTree vertex's texture coordinates. }
  speedtree_direction_scale:
    { value: 2.0, confidence: observed, games: [elden-ring], doc: "A SpeedTree vertex usually stores its normal and tangent in two Ubyte4Norm UV members. Multiply them by this, and subtract 1." }
  speedtree_billboard_level:
    { value: 3, confidence: observed, games: [elden-ring], doc: "The level of detail whose meshes are billboards, which have no fixed surface." }
  skeleton_version:
    { value: 0x2001A, confidence: sourced, source: sfn, doc: From this version a model has the two skeleton lists. }
  speedtree_modifier:
    { value: 0x8000, confidence: proven, games: [elden-ring], doc: The header's special modifier in a SpeedTree model. }
  per_instance_modifier:
    { value: 0x8000, confidence: proven, games: [elden-ring], doc: The modifier of a layout member that the game supplies for each instance. }

tables:
  gpu_buffers:
    doc: The size of the GPU buffer that takes a model's data block is the block's length, rounded up to this multiple.
    columns: { game: text, multiple: int }
    rows:
      - { game: sekiro,     multiple: 1,   confidence: observed, games: [sekiro] }
      - { game: elden-ring, multiple: 256, confidence: observed, games: [elden-ring] }

  system_textures:
    doc: >-
      The textures that stand in for missing ones. Those that are files come from `/other/systex.tpf.dcx` in Sekiro. The
      engine makes the others when it starts, with one texel each: `B8G8R8A8_UNORM` in Sekiro, `R8G8B8A8_UNORM` in Elden Ring.
    columns: { name: text, is file: bool, contents: text }
    rows:
      - { name: SYSTEX_Dummy_a,    is file: true,  confidence: observed, contents: "BC1, sRGB, 16×16: grey 128, about 0.216 when linear" }
      - { name: SYSTEX_Dummy,      is file: true,  confidence: observed, games: [sekiro], contents: the bytes of SYSTEX_Dummy_a }
      - { name: SYSTEX_Dummy_em,   is file: true,  confidence: observed, games: [sekiro], contents: the bytes of SYSTEX_Dummy_a }
      - { name: SYSTEX_Dummy_g,    is file: true,  confidence: observed, games: [sekiro], contents: the bytes of SYSTEX_Dummy_a }
      - { name: SYSTEX_Dummy_m,    is file: true,  confidence: observed, contents: "BC4 (ATI1), 16×16: zero" }
      - { name: SYSTEX_Dummy_1m,   is file: true,  confidence: observed, contents: the bytes of SYSTEX_Dummy_m }
      - { name: SYSTEX_Dummy_r,    is file: true,  confidence: observed, games: [sekiro], contents: "sRGB: grey 49" }
      - { name: SYSTEX_Dummy_n,    is file: true,  confidence: observed, contents: "BC7: a normal map" }
      - { name: SYSTEX_BLACK,      is file: true,  confidence: observed, games: [sekiro], contents: "BC1, 16×16: zero" }
      - { name: SYSTEX_Dummy_3m,   is file: true,  confidence: observed, contents: the bytes of SYSTEX_BLACK }
      - { name: SYSTEX_Dummy_d,    is file: true,  confidence: observed, games: [sekiro], contents: not described }
      - { name: SYSTEX_Dummy_v,    is file: true,  confidence: observed, games: [sekiro], contents: not described }
      - { name: SYSTEX_WHITE,      is file: true,  confidence: observed, games: [sekiro], contents: not described }
      - { name: white,             is file: false, confidence: observed, contents: "(255, 255, 255, 255)" }
      - { name: opaque black,      is file: false, confidence: observed, contents: "(0, 0, 0, 255)" }
      - { name: transparent black, is file: false, confidence: observed, contents: "(0, 0, 0, 0)" }
      - { name: flat normal,       is file: false, confidence: observed, games: [elden-ring], contents: "(128, 128, 255, 255)" }

  empty_slots:
    doc: >-
      The system texture that a slot gets when neither the model nor the definition names one. A `*` in a family stands
      for any characters. For a family and role that no row lists, the answer is not established.
    columns: { game: text, families: texts, role: text, texture: text }
    rows:
      - { game: sekiro, role: albedo, texture: SYSTEX_Dummy_a, confidence: observed, games: [sekiro],
          families: &characters [Character_AMSN, "Character_AMSN*[DetailBlend]", Character_AMSN_SSS, "Character_AMSN*[Cat_Eye]", "*AN_Blend_AMSN_[Fresnel]", Fur_NTC] }
      - { game: sekiro, role: normal,      texture: SYSTEX_Dummy_n, confidence: observed, games: [sekiro], families: *characters }
      - { game: sekiro, role: metallic,    texture: SYSTEX_Dummy_m, confidence: observed, games: [sekiro], families: *characters }
      - { game: sekiro, role: reflectance, texture: SYSTEX_BLACK,   confidence: observed, games: [sekiro], families: [Character_AMSN_SSS] }
      - { game: sekiro, role: albedo, texture: white, confidence: observed, games: [sekiro],
          families: &layered ["M[Multiple]", "M[MultipleGround]", WallTest_dobei] }
      - { game: sekiro, role: normal,   texture: white,        confidence: observed, games: [sekiro], families: *layered }
      - { game: sekiro, role: mask,     texture: white,        confidence: observed, games: [sekiro], families: *layered }
      - { game: sekiro, role: metallic, texture: opaque black, confidence: observed, games: [sekiro], families: [MetallicTex] }
      - { game: elden-ring, role: mask1, texture: white, confidence: observed, games: [elden-ring],
          families: ["M[AMSN_V]_Grass2", "P[ChrCustomize][FaceHair]"],
          doc: "Seen at `Mask1Map`. The frames do not show whether the engine put it there or the material named it." }
      - { game: elden-ring, role: mask1, texture: SYSTEX_Dummy_1m, confidence: observed, games: [elden-ring],
          families: ["M[AMSN]", "M[AMSN_V][Mb3][Ov_N2_T]"] }
      - { game: elden-ring, role: normal, texture: SYSTEX_Dummy_n, confidence: observed, games: [elden-ring],
          families: ["M[AMSN_V][Mb2]*", "M[AMSN_V][Mb3]*", "M[AMSN_V][Mb4]*", "M[AMSN_V][Ov_*"] }

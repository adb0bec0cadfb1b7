records:
  gx_decal:
    doc: The payload of GX00, version 100, for decal settings.
    size: 32
    fields:
      - { offset: 0x00, size: 4,  type: i32,      field: decal,            confidence: sourced, source: smithbox,
          doc: Smithbox's `Decal`. }
      - { offset: 0x04, size: 4,  type: i32,      field: paint decal slot, confidence: sourced, source: smithbox,
          doc: "Smithbox's `[PaintDecal] SlotNo`." }
      - { offset: 0x08, size: 24, type: "u32[6]", field: unknown 08,       confidence: unknown }

  gx00_101:
    doc: The payload of GX00, version 101.
    size: 36
    fields:
      - { offset: 0x00, size: 36, type: "u32[9]", field: unknown 00, confidence: unknown }

  gx00_102:
    doc: The payload of GX00, version 102.
    size: 40
    fields:
      - { offset: 0x00, size: 4,  type: i32,      field: unknown 00, confidence: unknown, doc: "0 to 3." }
      - { offset: 0x04, size: 4,  type: i32,      field: unknown 04, confidence: unknown, doc: "0 or 1." }
      - { offset: 0x08, size: 4,  type: i32,      field: unknown 08, confidence: unknown, doc: "0 to 2." }
      - { offset: 0x0C, size: 4,  type: i32,      field: unknown 0C, confidence: unknown, doc: "-1 to 3." }
      - { offset: 0x10, size: 24, type: "u32[6]", field: unknown 10, confidence: unknown }

  gx_emissive:
    doc: The payload of GX03, version 100, for how brightly the material glows.
    size: 16
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: intensity,  confidence: observed, source: smithbox,
          doc: "Smithbox's `[Emissive] EmissiveIntensity`." }
      - { offset: 0x04, size: 12, type: "u32[3]", field: unknown 04, confidence: unknown }

  gx_displacement:
    doc: The payload of GX04, version 100, for displacement mapping and tessellation.
    size: 52
    fields:
      - { offset: 0x00, size: 4,  type: i32,      field: displacement,      confidence: sourced, source: smithbox,
          doc: "1 turns displacement mapping on." }
      - { offset: 0x04, size: 4,  type: i32,      field: tessellation mode, confidence: sourced, source: smithbox }
      - { offset: 0x08, size: 4,  type: f32,      field: edge factor,       confidence: sourced, source: smithbox }
      - { offset: 0x0C, size: 4,  type: f32,      field: inside factor,     confidence: sourced, source: smithbox }
      - { offset: 0x10, size: 4,  type: f32,      field: back-face cull,    confidence: sourced, source: smithbox,
          doc: "Smithbox's name does not fit: this is a float, and takes 0, 0.5 and 5." }
      - { offset: 0x14, size: 4,  type: f32,      field: minimum distance,  confidence: sourced, source: smithbox }
      - { offset: 0x18, size: 4,  type: f32,      field: maximum distance,  confidence: sourced, source: smithbox }
      - { offset: 0x1C, size: 4,  type: f32,      field: bias,              confidence: sourced, source: smithbox }
      - { offset: 0x20, size: 4,  type: f32,      field: height,            confidence: sourced, source: smithbox }
      - { offset: 0x24, size: 16, type: "u32[4]", field: unknown 24,        confidence: unknown }

  gx_translucency:
    doc: The payload of GX05, version 100, for translucency.
    size: 16
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: scale,      confidence: observed, source: smithbox,
          doc: "Smithbox's `[Translucency] TranslucencyScale`." }
      - { offset: 0x04, size: 12, type: "u32[3]", field: unknown 04, confidence: unknown }

  gx_snow_mask:
    doc: The payload of GX06, version 101, for the snow mask.
    size: 16
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: intensity,  confidence: sourced, source: smithbox,
          doc: Smithbox's `SnowMaskIntensity`. }
      - { offset: 0x04, size: 12, type: "u32[3]", field: unknown 04, confidence: unknown }

  gx_water:
    doc: The payload of GX07, version 104, for water.
    size: 116
    fields:
      - { offset: 0x00, size: 8,  type: float2,   field: normal 1 scroll,   confidence: sourced, source: smithbox,
          doc: Each scroll is a U and a V speed. }
      - { offset: 0x08, size: 8,  type: float2,   field: normal 2 scroll,   confidence: sourced, source: smithbox }
      - { offset: 0x10, size: 8,  type: float2,   field: diffuse 1 scroll,  confidence: sourced, source: smithbox }
      - { offset: 0x18, size: 8,  type: float2,   field: diffuse 2 scroll,  confidence: sourced, source: smithbox }
      - { offset: 0x20, size: 4,  type: f32,      field: Fresnel minimum,   confidence: sourced, source: smithbox }
      - { offset: 0x24, size: 4,  type: f32,      field: Fresnel maximum,   confidence: sourced, source: smithbox }
      - { offset: 0x28, size: 4,  type: f32,      field: reflection offset, confidence: sourced, source: smithbox }
      - { offset: 0x2C, size: 4,  type: f32,      field: refraction offset, confidence: sourced, source: smithbox }
      - { offset: 0x30, size: 16, type: float4,   field: fog colour,        confidence: sourced, source: smithbox,
          doc: "Red, green, blue and alpha of the fog below the surface." }
      - { offset: 0x40, size: 4,  type: f32,      field: fog density,       confidence: sourced, source: smithbox }
      - { offset: 0x44, size: 4,  type: f32,      field: transparency,      confidence: sourced, source: smithbox }
      - { offset: 0x48, size: 4,  type: f32,      field: fade range 1,      confidence: sourced, source: smithbox }
      - { offset: 0x4C, size: 4,  type: f32,      field: fade range 2,      confidence: sourced, source: smithbox }
      - { offset: 0x50, size: 8,  type: float2,   field: normal 3 scroll,   confidence: sourced, source: smithbox }
      - { offset: 0x58, size: 28, type: "u32[7]", field: unknown 58,        confidence: unknown }

  gx_parallax:
    doc: The payload of GX09, version 100, for two layers of parallax mapping.
    size: 40
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: offset 1,        confidence: sourced, source: smithbox }
      - { offset: 0x04, size: 4,  type: f32,      field: middle height 1, confidence: sourced, source: smithbox }
      - { offset: 0x08, size: 4,  type: f32,      field: offset 2,        confidence: sourced, source: smithbox }
      - { offset: 0x0C, size: 4,  type: f32,      field: middle height 2, confidence: sourced, source: smithbox }
      - { offset: 0x10, size: 24, type: "u32[6]", field: unknown 10,      confidence: unknown }

  gx_albedo_colour:
    doc: The payload of GX14, version 101, which tints the albedo.
    size: 16
    fields:
      - { offset: 0x00, size: 4,  type: f32, field: red,        confidence: observed, source: smithbox,
          doc: "The first component of Smithbox's `[AlbedoColor]`." }
      - { offset: 0x04, size: 4,  type: f32, field: green,      confidence: observed, source: smithbox }
      - { offset: 0x08, size: 4,  type: f32, field: blue,       confidence: observed, source: smithbox }
      - { offset: 0x0C, size: 4,  type: f32, field: multiplier, confidence: observed, source: smithbox }
    links:
      unknown_words: { size: rest, of: u32, confidence: unknown,
        doc: "Three words in the long form of the item, and none in the short one." }

  gx15_100:
    doc: The payload of GX15, version 100.
    size: 24
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: unknown 00, confidence: unknown }
      - { offset: 0x04, size: 4,  type: f32,      field: unknown 04, confidence: unknown }
      - { offset: 0x08, size: 4,  type: f32,      field: unknown 08, confidence: unknown }
      - { offset: 0x0C, size: 12, type: "u32[3]", field: unknown 0C, confidence: unknown }

  gx_scroll:
    doc: >-
      The payload of GX20 to GX34, version 100, which scrolls one kind of texture: 20 and 21 albedo, 22 and 23
      reflectance, 24 and 25 shininess, 26 and 27 normal, 30 displacement, and 32 emissive.
    size: 12
    fields:
      - { offset: 0x00, size: 4,  type: f32, field: U speed,    confidence: sourced, source: smithbox }
      - { offset: 0x04, size: 4,  type: f32, field: V speed,    confidence: sourced, source: smithbox }
      - { offset: 0x08, size: 4,  type: u32, field: unknown 08, confidence: unknown }

  gx_soft_volume:
    doc: The payload of GX39, version 100, for soft volumes.
    size: 16
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: soft volume, confidence: sourced, source: smithbox,
          doc: Smithbox's `Soft Volume`. }
      - { offset: 0x04, size: 12, type: "u32[3]", field: unknown 04,  confidence: unknown }

  gx_damage:
    doc: The payload of GX80, version 100, for damage.
    size: 16
    fields:
      - { offset: 0x00, size: 4,  type: f32,      field: rate,       confidence: sourced, source: smithbox }
      - { offset: 0x04, size: 12, type: "u32[3]", field: unknown 04, confidence: unknown }

  gx_damage_tiling:
    doc: The payload of GX81, version 100, for the tiling of damage.
    size: 44
    fields:
      - { offset: 0x00, size: 4,  type: u32,      field: unknown 00,    confidence: unknown }
      - { offset: 0x04, size: 16, type: float4,   field: normal tiling, confidence: sourced, source: smithbox,
          doc: Four tiling values for the damaged normal map. }
      - { offset: 0x14, size: 24, type: "u32[6]", field: unknown 14,    confidence: unknown }

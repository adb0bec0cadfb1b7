claims:
  gx_terminators:
    says: Outside SpeedTree models, a GX terminator has the identifier 0x7FFFFFFF, version 100 and length 12.
    each: gx_item
    when: is_terminator && !file.is_speedtree
    holds: identifier == "\xFF\xFF\xFF\x7F" && version == 100 && length == 12
    confidence: proven
    published: { sekiro: 25109/25109, elden-ring: 32208/32208 }
  speedtree_terminators:
    says: In a SpeedTree model, a GX terminator has version 100 and length 0.
    each: gx_item
    when: is_terminator && file.is_speedtree
    holds: version == 100 && length == 0
    confidence: proven
    games: [elden-ring]
    published: { elden-ring: 684/684 }
  gx_lists_shared:
    says: A model has materials that share a GX list.
    holds: len(distinct(filter(map(materials, it.gx_list_offset), it != 0))) < count(materials, it.gx_list_offset != 0)
    rate: true
    confidence: proven
    published: { sekiro: 4898/14459, elden-ring: 11705/22169 }
  gx_lists_unnamed:
    says: A model has a GX list that no material names.
    holds: count(gx_items, it.ends_list) > len(distinct(map(filter(materials, it.gx_list_offset != 0), end(it.gx_list))))
    rate: true
    confidence: proven
    published: { sekiro: 5115/14459, elden-ring: 20/22169 }
  gx_list_starts_midway:
    says: A material's GX list starts in the middle of another.
    each: material
    when: len(gx_list) > 0
    holds: position(gx_list[0]) > 0 && !file.gx_items[position(gx_list[0]) - 1].ends_list
    rate: true
    confidence: observed
    source: survey
    games: [elden-ring]

  gx_identifiers:
    says: Every item of a material, its terminator aside, has an identifier that starts with `GX`.
    doc: >-
      An item counts once for each material that names it, here and in the figures for single items. Sekiro uses 22
      identifiers of the form `GXnn` and 33 versions of `GXMD`. Elden Ring uses 18 and 44, and also `GXUD`.
    each: material
    over: gx_list
    when: "!it.is_terminator"
    holds: starts_with(it.identifier, "GX")
    confidence: proven
    published: &every_item { sekiro: 71699/71699, elden-ring: 114256/114256 }
  gx_absent_identifiers:
    says: "`GX01`, `GX02`, `GX08`, `GX12`, `GX13` and `GX35` to `GX37` never occur."
    doc: Smithbox describes them. `GX02` and `GX12` are its parallax-occlusion items.
    each: material
    over: gx_list
    when: "!it.is_terminator"
    holds: '!(it.identifier in ["GX01", "GX02", "GX08", "GX12", "GX13", "GX35", "GX36", "GX37"])'
    confidence: proven
    published: *every_item
  gx_one_length:
    says: A named item has the one length that its identifier and version call for, `GX14` aside.
    doc: The wiki found that each pair of identifier and version has one length. The lengths here are those of Smithbox's descriptors.
    each: gx_item
    when: >-
      version == 100 && (identifier in ["GX00", "GX03", "GX04", "GX05", "GX09", "GX15", "GX39", "GX80", "GX81"]
      || identifier in ["GX20", "GX21", "GX22", "GX23", "GX24", "GX25", "GX26", "GX27", "GX30", "GX32"])
      || version == 101 && identifier in ["GX00", "GX06"]
      || version == 102 && identifier == "GX00" || version == 104 && identifier == "GX07"
    holds: >-
      present(payload.decal) || present(payload.gx00_101) || present(payload.gx00_102) || present(payload.emissive)
      || present(payload.displacement) || present(payload.translucency) || present(payload.snow_mask)
      || present(payload.water) || present(payload.parallax) || present(payload.gx15_100) || present(payload.scroll)
      || present(payload.soft_volume) || present(payload.damage) || present(payload.damage_tiling)
    confidence: observed
  gxmd_one_length:
    says: A model's `GXMD` items of one version have one length, except in five versions.
    doc: >-
      The exceptions are 314 in Sekiro, and 131, 133, 141 and 426 in Elden Ring. The wiki found this across each whole game, and a
      claim sees one file at a time.
    holds: >-
      len(distinct(map(filter(gx_items, it.identifier == "GXMD"),
      it.version << 31 | (if it.version in [131, 133, 141, 314, 426] then 0 else it.length))))
      == len(distinct(map(filter(gx_items, it.identifier == "GXMD"), it.version)))
    confidence: proven
  gx14_lengths:
    says: The payload of `GX14` 101 has 16 or 28 bytes.
    each: material
    over: gx_list
    when: &gx14 it.identifier == "GX14" && it.version == 101
    holds: size(it.payload) in [16, 28]
    confidence: proven
    published: { sekiro: 206/206, elden-ring: 735/735 }
  gx14_is_short:
    says: The payload of `GX14` 101 is its four named words alone.
    each: material
    over: gx_list
    when: *gx14
    holds: size(it.payload) == 16
    rate: true
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 684/735 }
  gx18_length:
    says: The payload of `GX18` 101 has 4 bytes.
    doc: It is the only `GXnn` item of the two games that Smithbox does not describe.
    each: material
    over: gx_list
    when: it.identifier == "GX18" && it.version == 101
    holds: size(it.payload) == 4
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 565/565 }
  gxud_length:
    says: The payload of `GXUD` has 1,480 to 3,088 bytes.
    each: material
    over: gx_list
    when: it.identifier == "GXUD"
    holds: size(it.payload) >= 1480 && size(it.payload) <= 3088
    confidence: proven
    games: [elden-ring]
    published: { elden-ring: 119/119 }

  gxmd_entries_fill_payload:
    says: A `GXMD` item's count includes its flag entries, and the entries fill its payload exactly.
    doc: In the survey, that was so in all 108 items.
    each: gx_item
    when: identifier == "GXMD"
    holds: present(payload.gxmd)
    confidence: observed
    source: survey
  gxmd_flag_values:
    says: A flag entry is 0 or 1.
    each: gxmd_entry
    when: value_type == gxmd_type::flag
    holds: value.flag <= 1
    confidence: sourced
    source: rundevelopment
  gxmd_flag_follows_its_value:
    says: A flag entry has the ID of the entry before it.
    each: gxmd
    over: entries
    when: it.value_type == gxmd_type::flag
    holds: position(it) > 0 && entries[position(it) - 1].item_id == it.item_id
    confidence: sourced
    source: rundevelopment

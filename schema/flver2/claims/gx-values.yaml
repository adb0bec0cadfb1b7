# The wiki prints floats rounded, so each limit here allows half of its last digit.
claims:
  gx00_share:
    says: An item is a `GX00`.
    each: material
    over: gx_list
    when: "!it.is_terminator"
    holds: it.identifier == "GX00"
    rate: true
    confidence: observed
    published: { sekiro: 43237/71699, elden-ring: 86390/114256 }
  gx00_rest_is_zero:
    says: "`GX00` 100 has its listed length, and the words after its second are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX00" && it.version == 100
    holds: present(it.payload.decal) && all(it.payload.decal.unknown_08, word => word == 0)
    confidence: observed
  gx00_102_ranges:
    says: The first four words of `GX00` 102 are 0 to 3, 0 or 1, 0 to 2, and -1 to 3. The others are 0.
    each: material
    over: gx_list
    when: it.identifier == "GX00" && it.version == 102
    holds: >-
      present(it.payload.gx00_102) && it.payload.gx00_102.unknown_00 in [0, 1, 2, 3]
      && it.payload.gx00_102.unknown_04 in [0, 1] && it.payload.gx00_102.unknown_08 in [0, 1, 2]
      && it.payload.gx00_102.unknown_0c >= -1 && it.payload.gx00_102.unknown_0c <= 3
      && all(it.payload.gx00_102.unknown_10, word => word == 0)
    confidence: observed
  gx03_rest_is_zero:
    says: "`GX03` 100 has its listed length, and the words after its first are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX03" && it.version == 100
    holds: present(it.payload.emissive) && all(it.payload.emissive.unknown_04, word => word == 0)
    confidence: observed
    published: { sekiro: 252/252, elden-ring: 9/9 }
  gx03_range_sekiro:
    says: Emissive intensity is from 0.7 to 3.32.
    doc: It takes four different values.
    each: material
    over: gx_list
    when: it.identifier == "GX03" && it.version == 100
    holds: it.payload.emissive.intensity >= 0.695 && it.payload.emissive.intensity <= 3.325
    confidence: observed
    games: [sekiro]
    published: { sekiro: 252/252 }
  gx03_range_elden_ring:
    says: Emissive intensity is 0.6 or 1.
    each: material
    over: gx_list
    when: it.identifier == "GX03" && it.version == 100
    holds: any([0.6, 1.0], near => abs(it.payload.emissive.intensity - near) < 0.005)
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 9/9 }
  gx04_rest_is_zero:
    says: "`GX04` 100 has its listed length, and the words after its ninth are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX04" && it.version == 100
    holds: present(it.payload.displacement) && all(it.payload.displacement.unknown_24, word => word == 0)
    confidence: observed
    published: { sekiro: 6480/6480, elden-ring: 155/155 }
  gx04_switches:
    says: The two integers of `GX04` 100 are 0 or 1.
    each: material
    over: gx_list
    when: it.identifier == "GX04" && it.version == 100
    holds: it.payload.displacement.displacement in [0, 1] && it.payload.displacement.tessellation_mode in [0, 1]
    confidence: observed
    published: { sekiro: 6480/6480, elden-ring: 155/155 }
  gx04_cull_sekiro:
    says: The float that Smithbox calls back-face cull is 0, 0.5 or 5.
    each: material
    over: gx_list
    when: it.identifier == "GX04" && it.version == 100
    holds: any([0.0, 0.5, 5.0], near => abs(it.payload.displacement.back_face_cull - near) < 0.005)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 6480/6480 }
  gx04_cull_elden_ring:
    says: The float that Smithbox calls back-face cull is 0.5.
    each: material
    over: gx_list
    when: it.identifier == "GX04" && it.version == 100
    holds: abs(it.payload.displacement.back_face_cull - 0.5) < 0.005
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 155/155 }
  gx04_factors:
    says: The factors and distances of `GX04` 100 are each 1 or 5.
    doc: The wiki says that they take these values, not that they take no other.
    each: material
    over: gx_list
    when: it.identifier == "GX04" && it.version == 100
    holds: >-
      it.payload.displacement.edge_factor in [1.0, 5.0] && it.payload.displacement.inside_factor in [1.0, 5.0]
      && it.payload.displacement.minimum_distance in [1.0, 5.0] && it.payload.displacement.maximum_distance in [1.0, 5.0]
    rate: true
    confidence: observed
  gx05_rest_is_zero:
    says: "`GX05` 100 has its listed length, and the words after its first are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX05" && it.version == 100
    holds: present(it.payload.translucency) && all(it.payload.translucency.unknown_04, word => word == 0)
    confidence: observed
    published: { sekiro: 2062/2062, elden-ring: 5140/5140 }
  gx05_range_sekiro:
    says: Translucency scale is 1 or 10.
    each: material
    over: gx_list
    when: it.identifier == "GX05" && it.version == 100
    holds: any([1.0, 10.0], near => abs(it.payload.translucency.scale - near) < 0.005)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 2062/2062 }
  gx05_range_elden_ring:
    says: Translucency scale is 1.
    each: material
    over: gx_list
    when: it.identifier == "GX05" && it.version == 100
    holds: abs(it.payload.translucency.scale - 1.0) < 0.005
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 5140/5140 }
  gx06_rest_is_zero:
    says: "`GX06` 101 has its listed length, and the words after its first are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX06" && it.version == 101
    holds: present(it.payload.snow_mask) && all(it.payload.snow_mask.unknown_04, word => word == 0)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 2/2 }
  gx07_rest_is_zero:
    says: "`GX07` 104 has its listed length, and the words after its twenty-second are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX07" && it.version == 104
    holds: present(it.payload.water) && all(it.payload.water.unknown_58, word => word == 0)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 2/2 }
  gx07_values:
    says: Water has a refraction offset of 0.04, fog of colour (0, 0.118, 0.118, 0.8) and density 1, a transparency of 0.01 and fade ranges of 0.1.
    doc: The two items are a river and a waterfall of one map, both `M[ARSN]_Water_3normaltet`. Their normal maps scroll in V at -0.02 to -0.12.
    each: material
    over: gx_list
    when: it.identifier == "GX07" && it.version == 104
    holds: >-
      abs(it.payload.water.refraction_offset - 0.04) < 0.005
      && all([0, 1, 2, 3], lane => abs(it.payload.water.fog_colour[lane] - [0.0, 0.118, 0.118, 0.8][lane]) < 0.005)
      && abs(it.payload.water.fog_density - 1.0) < 0.005 && abs(it.payload.water.transparency - 0.01) < 0.005
      && abs(it.payload.water.fade_range_1 - 0.1) < 0.005 && abs(it.payload.water.fade_range_2 - 0.1) < 0.005
    confidence: observed
    games: [sekiro]
    published: { sekiro: 2/2 }
  gx09_rest_is_zero:
    says: "`GX09` 100 has its listed length, and the words after its fourth are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX09" && it.version == 100
    holds: present(it.payload.parallax) && all(it.payload.parallax.unknown_10, word => word == 0)
    confidence: observed
    published: { sekiro: 3/3, elden-ring: 1/1 }
  gx09_values:
    says: Both parallax layers have offset 0 and middle height 0.5.
    each: material
    over: gx_list
    when: it.identifier == "GX09" && it.version == 100
    holds: >-
      it.payload.parallax.offset_1 == 0.0 && it.payload.parallax.middle_height_1 == 0.5
      && it.payload.parallax.offset_2 == 0.0 && it.payload.parallax.middle_height_2 == 0.5
    confidence: observed
    published: { sekiro: 3/3, elden-ring: 1/1 }
  gx14_rest_is_zero:
    says: "`GX14` 101 has its listed length, and the words after its fourth are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX14" && it.version == 101
    holds: present(it.payload.albedo_colour) && all(it.payload.albedo_colour.unknown_words, word => word == 0)
    confidence: observed
    published: { sekiro: 206/206, elden-ring: 735/735 }
  gx14_range_sekiro:
    says: Albedo colour is within 0 to 1, and its multiplier within 0.8 to 1.
    each: material
    over: gx_list
    when: it.identifier == "GX14" && it.version == 101
    holds: >-
      min(it.payload.albedo_colour.red, min(it.payload.albedo_colour.green, it.payload.albedo_colour.blue)) >= 0.0
      && max(it.payload.albedo_colour.red, max(it.payload.albedo_colour.green, it.payload.albedo_colour.blue)) <= 1.0 && it.payload.albedo_colour.multiplier >= 0.795
      && it.payload.albedo_colour.multiplier <= 1.005
    confidence: observed
    games: [sekiro]
    published: { sekiro: 206/206 }
  gx14_range_elden_ring:
    says: Albedo colour is white, and its multiplier within 0.79 to 1.36.
    each: material
    over: gx_list
    when: it.identifier == "GX14" && it.version == 101
    holds: >-
      it.payload.albedo_colour.red == 1.0 && it.payload.albedo_colour.green == 1.0 && it.payload.albedo_colour.blue == 1.0 && it.payload.albedo_colour.multiplier >= 0.785
      && it.payload.albedo_colour.multiplier <= 1.365
    confidence: observed
    games: [elden-ring]
    published: { elden-ring: 735/735 }
  gx15_rest_is_zero:
    says: "`GX15` 100 has its listed length, and the words after its third are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX15" && it.version == 100
    holds: present(it.payload.gx15_100) && all(it.payload.gx15_100.unknown_0c, word => word == 0)
    confidence: observed
    published: { sekiro: 382/382, elden-ring: 857/857 }
  gx20_rest_is_zero:
    says: "`GX20`, which scrolls albedo, has its listed length, and its third word is 0."
    each: material
    over: gx_list
    when: it.identifier == "GX20"
    holds: present(it.payload.scroll) && it.payload.scroll.unknown_08 == 0
    confidence: observed
    published: { sekiro: 1116/1116, elden-ring: 233/233 }
  gx22_rest_is_zero:
    says: "`GX22`, which scrolls reflectance, has its listed length, and its third word is 0."
    each: material
    over: gx_list
    when: it.identifier == "GX22"
    holds: present(it.payload.scroll) && it.payload.scroll.unknown_08 == 0
    confidence: observed
    published: { sekiro: 912/912, elden-ring: 183/183 }
  gx24_rest_is_zero:
    says: "`GX24`, which scrolls shininess, has its listed length, and its third word is 0."
    each: material
    over: gx_list
    when: it.identifier == "GX24"
    holds: present(it.payload.scroll) && it.payload.scroll.unknown_08 == 0
    confidence: observed
    published: { sekiro: 912/912, elden-ring: 183/183 }
  gx26_rest_is_zero:
    says: "`GX26`, which scrolls the normal map, has its listed length, and its third word is 0."
    each: material
    over: gx_list
    when: it.identifier == "GX26"
    holds: present(it.payload.scroll) && it.payload.scroll.unknown_08 == 0
    confidence: observed
    published: { sekiro: 912/912, elden-ring: 183/183 }
  gx30_rest_is_zero:
    says: "`GX30`, which scrolls displacement, has its listed length, and its third word is 0."
    each: material
    over: gx_list
    when: it.identifier == "GX30"
    holds: present(it.payload.scroll) && it.payload.scroll.unknown_08 == 0
    confidence: observed
    published: { sekiro: 23/23, elden-ring: 2/2 }
  gx32_rest_is_zero:
    says: "`GX32`, which scrolls emission, has its listed length, and its third word is 0."
    each: material
    over: gx_list
    when: it.identifier == "GX32"
    holds: present(it.payload.scroll) && it.payload.scroll.unknown_08 == 0
    confidence: observed
    published: { sekiro: 252/252, elden-ring: 9/9 }
  gx39_rest_is_zero:
    says: "`GX39` 100 has its listed length, and the words after its first are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX39" && it.version == 100
    holds: present(it.payload.soft_volume) && all(it.payload.soft_volume.unknown_04, word => word == 0)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 7/7 }
  gx80_rest_is_zero:
    says: "`GX80` 100 has its listed length, and the words after its first are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX80" && it.version == 100
    holds: present(it.payload.damage) && all(it.payload.damage.unknown_04, word => word == 0)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 6/6 }
  gx81_rest_is_zero:
    says: "`GX81` 100 has its listed length, and the words after its fifth are 0."
    each: material
    over: gx_list
    when: it.identifier == "GX81" && it.version == 100
    holds: present(it.payload.damage_tiling) && all(it.payload.damage_tiling.unknown_14, word => word == 0)
    confidence: observed
    games: [sekiro]
    published: { sekiro: 6/6 }

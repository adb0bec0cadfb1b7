claims:
  string_byte_count:
    says: In every version, the string byte count is the size of a material's strings with their terminators.
    each: material
    holds: &counts_strings string_byte_count == string_bytes
    confidence: proven
    games: [sekiro]
    published: { sekiro: 43435/43435 }
  string_byte_count_elden_ring:
    says: Outside version 0x20014, the string byte count is the size of a material's strings with their terminators.
    each: material
    when: file.version != 0x20014
    holds: *counts_strings
    confidence: proven
    games: [elden-ring]
    published: { elden-ring: 86644/86644 }
  string_byte_count_20014:
    says: In version 0x20014, the string byte count is the size of a material's strings, plus two for each texture binding.
    doc: The wiki gives this figure for SpeedTree models. The total counts all Elden Ring materials of this version.
    each: material
    when: file.version == 0x20014
    holds: string_byte_count == string_bytes + 2 * len(textures)
    rate: true
    confidence: proven
    games: [elden-ring]
    published: { elden-ring: 684/685 }

  material_index_is_position:
    says: A material's index is its position in the table.
    each: material
    holds: material_index == position
    rate: true
    confidence: proven
    published: { sekiro: 40115/43435, elden-ring: 71032/87329 }
  material_index_at_most_position:
    says: A material's index is never more than its position.
    each: material
    holds: material_index <= position
    confidence: proven
    published: { sekiro: 43435/43435, elden-ring: 87329/87329 }
  other_material_index_is_zero:
    says: Where a material's index is not its position, it is 0.
    each: material
    when: material_index != position
    holds: material_index == 0
    rate: true
    confidence: proven
    published: { sekiro: 737/3320, elden-ring: 6129/16297 }

  tiling_bytes_are_equal:
    says: A binding's two tiling bytes are equal.
    each: texture_binding
    holds: u_tiling == v_tiling
    confidence: proven
    published: &every_binding { sekiro: 241231/241231, elden-ring: 570781/570781 }
  tiling_is_0_or_1:
    says: No tiling byte is above 1.
    each: texture_binding
    holds: u_tiling <= 1 && v_tiling <= 1
    confidence: proven
    published: *every_binding
  binding_has_path:
    says: A binding has a path.
    doc: The published figure is the sum of the two groups of bindings that have a path.
    each: texture_binding
    holds: len(path) > 0
    rate: true
    confidence: proven
    published: { sekiro: 67304/241231, elden-ring: 12275/570781 }
  empty_and_untiled:
    says: A binding has no path, and both tiling bytes are 0.
    each: texture_binding
    holds: len(path) == 0 && u_tiling == 0 && v_tiling == 0
    rate: true
    part_of: tiling_groups
    confidence: proven
    published: { sekiro: 173927/241231, elden-ring: 558506/570781 }
  bound_and_tiled:
    says: A binding has a path, and both tiling bytes are 1.
    each: texture_binding
    holds: len(path) > 0 && u_tiling == 1 && v_tiling == 1
    rate: true
    part_of: tiling_groups
    confidence: proven
    published: { sekiro: 67254/241231, elden-ring: 10336/570781 }
  bound_and_untiled:
    says: A binding has a path, and both tiling bytes are 0.
    each: texture_binding
    holds: len(path) > 0 && u_tiling == 0 && v_tiling == 0
    rate: true
    part_of: tiling_groups
    confidence: proven
    published: { sekiro: 50/241231, elden-ring: 1939/570781 }

records:
  gx_item:
    doc: One block of extra shader settings, or the terminator of a list of them.
    size: 12
    fields:
      - { offset: 0x0, size: 4, type: bytes, field: identifier, confidence: proven,
          doc: "Four characters such as `GX00`, or an integer in version 0x20010. 0x7FFFFFFF or 0xFFFFFFFF marks a terminator." }
      - { offset: 0x4, size: 4, type: u32,   field: version,    confidence: sourced, source: sfn, default: 100,
          doc: "The identifier and the version decide what the payload holds. A terminator has 100." }
      - { offset: 0x8, size: 4, type: u32,   field: length,     confidence: proven, computed: size(payload) + counted_header,
          doc: "The size of this header and the payload. A SpeedTree model's terminators count only the payload." }
    let:
      is_terminator:
        doc: Whether the identifier is one of the two that end a list.
        value: 'identifier == "\xFF\xFF\xFF\xFF" || (if file.byte_order == "B\0" then identifier == "\x7F\xFF\xFF\xFF" else identifier == "\xFF\xFF\xFF\x7F")'
        confidence: observed
      ends_list: { value: is_terminator || file.version < 0x20010, confidence: sourced, source: sfn,
        doc: Whether a list stops after this item. Before version 0x20010 every list is a single item. }
      counted_header: { value: if is_terminator && file.unknown_68 == 5 then 0 else 12, confidence: observed,
        doc: How many bytes of the length belong to this header. }
    links:
      payload:
        doc: The settings. They stay raw bytes unless the identifier, the version and the length are those of a described item.
        size: length - counted_header
        confidence: sourced
        source: sfn
        cases:
          gxmd:          { of: gxmd,             when: identifier == "GXMD" }
          decal:         { of: gx_decal,         when: identifier == "GX00" && version == 100 }
          gx00_101:      { of: gx00_101,         when: identifier == "GX00" && version == 101 }
          gx00_102:      { of: gx00_102,         when: identifier == "GX00" && version == 102 }
          emissive:      { of: gx_emissive,      when: identifier == "GX03" && version == 100 }
          displacement:  { of: gx_displacement,  when: identifier == "GX04" && version == 100 }
          translucency:  { of: gx_translucency,  when: identifier == "GX05" && version == 100 }
          snow_mask:     { of: gx_snow_mask,     when: identifier == "GX06" && version == 101 }
          water:         { of: gx_water,         when: identifier == "GX07" && version == 104 }
          parallax:      { of: gx_parallax,      when: identifier == "GX09" && version == 100 }
          albedo_colour: { of: gx_albedo_colour, when: identifier == "GX14" && version == 101 }
          gx15_100:      { of: gx15_100,         when: identifier == "GX15" && version == 100 }
          scroll:
            of: gx_scroll
            when: version == 100 && identifier in ["GX20", "GX21", "GX22", "GX23", "GX24", "GX25", "GX26", "GX27", "GX28", "GX29", "GX30", "GX31", "GX32", "GX33", "GX34"]
          soft_volume:   { of: gx_soft_volume,   when: identifier == "GX39" && version == 100 }
          damage:        { of: gx_damage,        when: identifier == "GX80" && version == 100 }
          damage_tiling: { of: gx_damage_tiling, when: identifier == "GX81" && version == 100 }

  gxmd:
    doc: The payload of a GXMD item, which sets material parameters by id.
    size: 4
    fields:
      - { offset: 0x0, size: 4, type: u32, field: entry count, confidence: sourced, source: rundevelopment,
          doc: Flag entries count too. No sentinel follows the last entry. }
    links:
      entries: { count: entry_count, of: gxmd_entry, doc: "The settings, in any order of ID." }

  gxmd_entry:
    doc: One parameter of a GXMD item.
    size: 8
    fields:
      - { offset: 0x0, size: 4, type: i32, field: item ID,    confidence: sourced, source: rundevelopment,
          doc: Which of the shader's parameters is set. }
      - { offset: 0x4, size: 4, type: i32, field: value type, confidence: sourced, source: rundevelopment, enum: gxmd_type,
          doc: How many words follow. }
    links:
      value:
        doc: The words that the type calls for.
        on: value_type
        confidence: sourced
        source: rundevelopment
        cases:
          flag:   { is: 0,  of: u32 }
          float:  { is: 1,  of: f32 }
          float2: { is: 2,  of: float2 }
          float3: { is: 3,  of: float3 }
          float5: { is: 11, of: "f32[5]" }

enums:
  gxmd_type:
    doc: The type of the value of a GXMD entry.
    type: i32
    values:
      - { value: 0,  name: flag,   confidence: sourced, source: rundevelopment,
          doc: "One word, 0 or 1, that goes with the entry before it and has its ID. Its meaning is not known." }
      - { value: 1,  name: float,  confidence: sourced, source: rundevelopment, doc: One float. }
      - { value: 2,  name: float2, confidence: sourced, source: rundevelopment, doc: Two floats. }
      - { value: 3,  name: float3, confidence: sourced, source: rundevelopment, doc: Three floats. }
      - { value: 11, name: float5, confidence: sourced, source: rundevelopment, doc: Five floats. }

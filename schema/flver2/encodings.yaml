encodings:
  vertex:
    doc: >-
      How each vertex attribute is stored. It depends on the semantic and the member type together, and the encoding of a pair that no
      row lists is not known. Rounding inverts every 8- and 16-bit row exactly.
    keys: [semantic, member_type]
    size: bytes
    rows:
      - { for: [position, Float3], stored: "f32[3]", confidence: observed }
      - { for: [position, Float4], stored: "f32[4]", confidence: observed, doc: W is zero. }

      - { for: [normal, Float3], stored: "f32[3]", confidence: observed }
      - { for: [normal, Float4], stored: "f32[4]", confidence: observed, doc: W is a whole number. }
      - { for: [normal, [Color, Ubyte4, Ubyte4Norm, Byte4E]], stored: "u8[4]", bias: 127, scale: &r 0.007874015718698502, w: u8, confidence: observed,
          doc: "The scale is the shaders' 1/127, the float with the bits 0x3C010204. In a static mesh W names the vertex's node." }
      - { for: [normal, Byte4],      stored: "i8[4]",  divisor: 127, w: u8, order: [3, 2, 1, 0], confidence: observed }
      - { for: [normal, Short4Norm], stored: "i16[4]", divisor: 32767, w: i16, confidence: observed }
      - { for: [normal, Half4],      stored: "u16[4]", bias: 32767, divisor: 32767, w: i16, confidence: observed, doc: "These are not half floats, despite the type's name." }
      - { for: [normal, Ushort4],    stored: "i16[4]", bias: 127, divisor: 127, w: i16, confidence: sourced, source: sfn, games: [armored-core-6] }

      - { for: [[tangent, bitangent], [Color, Ubyte4, Ubyte4Norm, Byte4E]], stored: "u8[4]", bias: 127, scale: *r, confidence: observed,
          doc: "A vertex's first tangent runs along V. The cross product of the normal with it, times W, runs along U." }
      - { for: [tangent, Float4],     stored: "f32[4]", confidence: observed }
      - { for: [tangent, Short4Norm], stored: "i16[4]", divisor: 32767, confidence: observed }
      - { for: [tangent, Byte4Norm],  stored: "i8[4]",  divisor: 127, order: [3, 2, 1, 0], confidence: sourced, source: sfn }

      - { for: [UV, Float2], stored: "f32[2]", confidence: observed }
      - { for: [UV, Float3], stored: "f32[3]", confidence: observed }
      - { for: [UV, Float4], stored: "f32[4]", confidence: observed, doc: Two pairs. }
      - { for: [UV, [Color, Ubyte4, Byte4, Short2]], stored: "i16[2]", divisor: uv_divisor, confidence: observed }
      - { for: [UV, Short4],     stored: "i16[4]", divisor: uv_divisor, confidence: observed, doc: Two pairs. }
      - { for: [UV, Ubyte4Norm], stored: "u8[4]",  divisor: 255, confidence: observed, doc: "One attribute, which often holds blend weights." }
      - { for: [UV, Half2],      stored: "f16[2]", confidence: observed, games: [elden-ring], doc: "SoulsFormatsNEXT reads these as scaled integers, which is wrong." }
      - { for: [UV, Half4],      stored: "f16[4]", confidence: observed, doc: "A pivot for vegetation. SoulsFormatsNEXT reads these as scaled integers, which is wrong." }

      - { for: [colour, [Color, Ubyte4Norm]], stored: "u8[4]", divisor: 255, confidence: observed, doc: "Red, green, blue and alpha." }
      - { for: [colour, Float4], stored: "f32[4]", confidence: observed }

      - { for: [bone indices, [Ubyte4, Byte4E]], stored: "u8[4]",  integers: true, confidence: observed }
      - { for: [bone indices, Ushort4],          stored: "u16[4]", integers: true, confidence: observed }
      - { for: [bone indices, Byte4],            stored: "u8[4]",  integers: true, confidence: sourced, source: sfn }
      - { for: [bone indices, Ushort2],          stored: "u16[2]", integers: true, confidence: sourced, source: sfn }

      - { for: [bone weights, Color],      stored: "i8[4]", divisor: 127, confidence: observed }
      - { for: [bone weights, Ubyte4Norm], stored: "u8[4]", divisor: 255, confidence: observed }
      - { for: [bone weights, [Short4, Short4Norm]], stored: "i16[4]", divisor: 32767, confidence: observed,
          doc: SoulsFormatsNEXT reads Short4 as a biased u16 over 65535. }

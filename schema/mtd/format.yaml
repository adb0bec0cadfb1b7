layoutc: 1
name: mtd
title: MTD materials
doc: FromSoftware's older format for material definitions, each a shader with its parameters and textures.
root: definition
text: shift_jis

games:
  demons-souls: Demon's Souls
  dark-souls: Dark Souls
  dark-souls-2: Dark Souls II
  bloodborne: Bloodborne
  dark-souls-3: Dark Souls III
  sekiro: Sekiro
  elden-ring: Elden Ring
subject: [sekiro]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The blocks, their levels and the figures for whole installs." }
published_by: wiki

pages: [definition.md]

records:
  definition:
    doc: "The four outer blocks: the file, its header, the shader, and the lists of parameters and textures."
    population: { sekiro: 3170, elden-ring: 2602 }
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: file reserved,     confidence: proven, value: 0 }
      - { offset: 0x04, size: 4, type: u32,   field: file length,       confidence: observed, computed: end(file_end) - start(file_kind), checked_when: false }
      - { offset: 0x08, size: 4, type: u32,   field: file kind,         confidence: proven, value: 0 }
      - { offset: 0x0C, size: 4, type: u32,   field: file version,      confidence: proven, value: 3 }
      - { offset: 0x10, size: 4, type: bytes, field: file marker,       confidence: observed, value: [0x01, 0, 0, 0] }
      - { offset: 0x14, size: 4, type: u32,   field: header reserved,   confidence: proven, value: 0 }
      - { offset: 0x18, size: 4, type: u32,   field: header length,     confidence: observed, value: 28 }
      - { offset: 0x1C, size: 4, type: u32,   field: header kind,       confidence: proven, value: 1 }
      - { offset: 0x20, size: 4, type: u32,   field: header version,    confidence: proven, value: 2 }
      - { offset: 0x24, size: 4, type: bytes, field: header marker,     confidence: observed, value: [0xB0, 0, 0, 0] }
      - { offset: 0x28, size: 4, type: u32,   field: magic length,      confidence: proven, value: 4, required: true }
      - { offset: 0x2C, size: 4, type: char,  field: magic,             confidence: proven, value: "MTD ", required: true }
      - { offset: 0x30, size: 4, type: bytes, field: magic marker,      confidence: observed, value: [0x34, 0, 0, 0] }
      - { offset: 0x34, size: 4, type: u32,   field: header number,     confidence: proven, value: 1000 }
      - { offset: 0x38, size: 4, type: bytes, field: header end,        confidence: observed, value: [0x01, 0, 0, 0] }
      - { offset: 0x3C, size: 4, type: u32,   field: shader reserved,   confidence: proven, value: 0 }
      - { offset: 0x40, size: 4, type: u32,   field: shader length,     confidence: observed, computed: end(shader_end) - start(shader_kind), checked_when: false }
      - { offset: 0x44, size: 4, type: u32,   field: shader kind,       confidence: proven, value: 2 }
      - { offset: 0x48, size: 4, type: u32,   field: shader version,    confidence: proven, value: 4 }
      - { offset: 0x4C, size: 4, type: bytes, field: shader marker,     confidence: observed, value: [0xA3, 0, 0, 0] }
      - { offset: 0x50, size: 4, type: u32,   field: shader path size,  confidence: proven }
      - { offset: next, size: shader path size,          type: text,    field: shader path,         confidence: proven,
          doc: "The shader, as a path that ends in `.spx`." }
      - { offset: next, size: 1,                         type: u8,      field: shader path marker,  confidence: observed, value: 0xA3 }
      - { offset: next, size: 3 - size(shader_path) % 4, type: padding, field: shader path padding, confidence: observed }
      - { offset: next, size: 4,                         type: u32,     field: description size,    confidence: proven }
      - { offset: next, size: description size,          type: text,    field: description,         confidence: proven, doc: The artist's notes. }
      - { offset: next, size: 1,                         type: u8,      field: description marker,  confidence: observed, value: 0x03 }
      - { offset: next, size: 3 - size(description) % 4, type: padding, field: description padding, confidence: observed }
      - { offset: next, size: 4, type: u32,   field: lists count,       confidence: observed, value: 1 }
      - { offset: next, size: 4, type: u32,   field: lists reserved,    confidence: proven, value: 0 }
      - { offset: next, size: 4, type: u32,   field: lists length,      confidence: observed, computed: end(lists_end) - start(lists_kind), checked_when: false }
      - { offset: next, size: 4, type: u32,   field: lists kind,        confidence: proven, value: 3 }
      - { offset: next, size: 4, type: u32,   field: lists version,     confidence: proven, value: 4 }
      - { offset: next, size: 4, type: bytes, field: lists marker,      confidence: observed, value: [0xA3, 0, 0, 0] }
      - { offset: next, size: 4, type: u32,   field: lists number,      confidence: unknown, value: 0 }
      - { offset: next, size: 4, type: bytes, field: parameters marker, confidence: observed, value: [0x03, 0, 0, 0] }
      - { offset: next, size: 4, type: u32,   field: parameter count,   confidence: proven }
      - { offset: next, size: varies, type: "parameter[parameter count]", field: parameters,        confidence: proven, doc: The shader's settings. }
      - { offset: next, size: 4, type: bytes, field: textures marker,   confidence: observed, value: [0x03, 0, 0, 0] }
      - { offset: next, size: 4, type: u32,   field: texture count,     confidence: proven }
      - { offset: next, size: varies, type: "texture[texture count]", field: textures,          confidence: proven, doc: The shader's texture slots. }
      - { offset: next, size: 8, type: bytes, field: lists end,         confidence: observed, value: &end [0x04, 0, 0, 0, 0, 0, 0, 0] }
      - { offset: next, size: 8, type: bytes, field: shader end,        confidence: observed, value: *end }
      - { offset: next, size: 8, type: bytes, field: file end,          confidence: observed, value: *end }

  parameter:
    doc: A named setting of the shader.
    fields:
      - { offset: 0x00, size: 4,                       type: u32,     field: reserved,          confidence: proven, value: 0 }
      - { offset: 0x04, size: 4,                       type: u32,     field: length,            confidence: observed,
          computed: end(last_word) - start(block_kind), checked_when: false }
      - { offset: 0x08, size: 4,                       type: u32,     field: block kind,        confidence: proven, value: 4, required: true }
      - { offset: 0x0C, size: 4,                       type: u32,     field: version,           confidence: proven, value: 4 }
      - { offset: 0x10, size: 4,                       type: bytes,   field: marker,            confidence: observed, value: [0xA3, 0, 0, 0] }
      - { offset: 0x14, size: 4,                       type: u32,     field: name size,         confidence: proven }
      - { offset: next, size: name size,               type: text,    field: name,              confidence: proven, doc: The shader's name for the parameter. }
      - { offset: next, size: 1,                       type: u8,      field: name marker,       confidence: observed, value: 0xA3 }
      - { offset: next, size: 3 - size(name) % 4,      type: padding, field: name padding,      confidence: observed }
      - { offset: next, size: 4,                       type: u32,     field: type name size,    confidence: proven }
      - { offset: next, size: type name size,          type: text,    field: type name,         confidence: proven,
          doc: "`bool`, `int`, `int2`, `float`, `float2`, `float3` or `float4`." }
      - { offset: next, size: 1,                       type: u8,      field: type marker,       confidence: observed, value: 0x04 }
      - { offset: next, size: 3 - size(type_name) % 4, type: padding, field: type name padding, confidence: observed }
      - { offset: next, size: 4,                       type: u32,     field: value count,       confidence: observed, value: 1 }
      - { offset: next, size: varies,                  type: value,   field: value,             confidence: proven, doc: The setting's numbers. }
      - { offset: next, size: 1,                       type: u8,      field: end marker,        confidence: observed, value: 0x04 }
      - { offset: next, size: 3 - size(value) % 4,     type: padding, field: value padding,     confidence: observed }
      - { offset: next, size: 4,                       type: u32,     field: last word,         confidence: observed, value: 0 }

  value:
    doc: The components of a parameter. Its kind says which of the three lists it has.
    size: 24
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: reserved,        confidence: proven, value: 0 }
      - { offset: 0x04, size: 4, type: u32,   field: length,          confidence: observed, checked_when: false,
          computed: end(component_count) - start(kind) + size(booleans) + size(integers) + size(floats) }
      - { offset: 0x08, size: 4, type: u32,   field: kind,            confidence: proven, enum: value_kind, allowed: [boolean, integer, float], required: true }
      - { offset: 0x0C, size: 4, type: u32,   field: version,         confidence: proven, value: 1 }
      - { offset: 0x10, size: 1, type: u8,    field: marker,          confidence: observed,
          computed: "if kind == value_kind::boolean then 0xC0 else if kind == value_kind::integer then 0xC5 else 0xCA" }
      - { offset: 0x11, size: 3, type: bytes, field: alignment,       confidence: proven, value: 0 }
      - { offset: 0x14, size: 4, type: u32,   field: component count, confidence: proven }
    links:
      booleans: { when: "kind == value_kind::boolean", count: component_count, of: u8, doc: Each is 0 or 1. }
      integers: { when: "kind == value_kind::integer", count: component_count, of: i32, doc: One or two. }
      floats:   { when: "kind == value_kind::float",   count: component_count, of: f32, doc: One to four. }

  texture:
    doc: One texture slot of the shader.
    fields:
      - { offset: 0x00, size: 4,                  type: u32,           field: reserved,          confidence: proven, value: 0 }
      - { offset: 0x04, size: 4,                  type: u32,           field: length,            confidence: observed, checked_when: false,
          computed: end(shader_data_index) - start(block_kind) + size(fixed) }
      - { offset: 0x08, size: 4,                  type: u32,           field: block kind,        confidence: proven, value: 0x2000, required: true }
      - { offset: 0x0C, size: 4,                  type: u32,           field: version,           confidence: proven, allowed: [3, 5], required: true }
      - { offset: 0x10, size: 4,                  type: bytes,         field: marker,            confidence: observed, value: [0xA3, 0, 0, 0] }
      - { offset: 0x14, size: 4,                  type: u32,           field: kind size,         confidence: proven }
      - { offset: next, size: kind size,          type: text,          field: kind,              confidence: proven,
          doc: The slot's name. A model's binding of the same kind may replace the path. }
      - { offset: next, size: 1,                  type: u8,            field: kind marker,       confidence: observed, value: 0x35 }
      - { offset: next, size: 3 - size(kind) % 4, type: padding,       field: kind padding,      confidence: observed }
      - { offset: next, size: 4,                  type: u32,           field: UV number,         confidence: proven, default: 1,
          doc: "The set of texture coordinates that the slot uses, from 1." }
      - { offset: next, size: 4,                  type: bytes,         field: UV marker,         confidence: observed, value: [0x35, 0, 0, 0] }
      - { offset: next, size: 4,                  type: i32,           field: shader data index, confidence: proven }
      - { offset: next, size: varies,             type: fixed_texture, field: fixed,             confidence: proven, when: version == 5,
          doc: The default texture of the slot. }

  fixed_texture:
    doc: What version 5 adds to a texture slot.
    fields:
      - { offset: 0x00, size: 4,                  type: bytes,              field: marker,       confidence: observed, value: [0xA3, 0, 0, 0] }
      - { offset: 0x04, size: 4,                  type: u32,                field: path size,    confidence: proven }
      - { offset: next, size: path size,          type: text,               field: path,         confidence: proven, doc: "The texture, or an empty string." }
      - { offset: next, size: 1,                  type: u8,                 field: path marker,  confidence: observed, value: 0xBA }
      - { offset: next, size: 3 - size(path) % 4, type: padding,            field: path padding, confidence: observed }
      - { offset: next, size: 4,                  type: u32,                field: float count,  confidence: proven }
      - { offset: next, size: varies,             type: "f32[float count]", field: floats,       confidence: unknown, doc: "Two, or none." }

enums:
  value_kind:
    doc: What a value's components are.
    type: u32
    values:
      - { value: 0x1000, name: boolean, confidence: proven, doc: One byte each. }
      - { value: 0x1001, name: integer, confidence: proven, doc: One i32 each. }
      - { value: 0x1002, name: float,   confidence: proven, doc: One float each. }
  blend_mode:
    doc: "The values of the parameter `g_BlendMode` whose meaning the names of the definitions suggest. MATBIN has the same parameter."
    type: i32
    values:
      - { value: 0,  name: opaque,      confidence: inferred, doc: "The surface hides what is behind it, except where the alpha test removes it." }
      - { value: 1,  name: cut out,     confidence: inferred, games: [dark-souls], doc: "Alpha decides which pixels are drawn. The names end in `_Edge`." }
      - { value: 2,  name: translucent, confidence: inferred, doc: "Alpha mixes the surface with what is behind it. The names have `_Alp` or `_al`." }
      - { value: 3,  name: water,       confidence: inferred, games: [dark-souls] }
      - { value: 4,  name: additive,    confidence: inferred, doc: "The names have `_Add`." }
      - { value: 5,  name: subtractive, confidence: inferred, doc: "Some of the names have `_Sub`." }
      - { value: 32, name: opaque sky,  confidence: inferred, games: [dark-souls], doc: "The names are those of skies, and end in `_LS`." }

constants:
  full_alpha_reference:
    { value: 255, confidence: observed, doc: "The value of the parameter `g_AlphaRef` that stands for an alpha of 1." }

claims:
  exact_length:
    says: The outer block states its true length.
    holds: file_length == end(file_end) - start(file_kind)
    rate: true
    confidence: observed

layoutc: 1
name: matbin
title: MATBIN materials
doc: Elden Ring's material definitions, each a shader with its parameters and textures.
root: header
text: utf16
version: version

games:
  elden-ring: Elden Ring
subject: [elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The layout, its levels and the figures for a whole install." }
published_by: wiki

files: [claims.yaml]
pages: [definition.md, values.md]

records:
  header:
    doc: Names the shader and counts the two tables that follow.
    size: 56
    population: { elden-ring: 20619 }
    fields:
      - { offset: 0x00, size: 4,  type: char,  field: magic,              confidence: proven, value: "MAB\0", required: true }
      - { offset: 0x04, size: 4,  type: u32,   field: version,            confidence: proven, value: 2, required: true }
      - { offset: 0x08, size: 8,  type: u64,   field: shader path offset, confidence: proven }
      - { offset: 0x10, size: 8,  type: u64,   field: source path offset, confidence: proven }
      - { offset: 0x18, size: 4,  type: u32,   field: key,                confidence: unknown }
      - { offset: 0x1C, size: 4,  type: u32,   field: parameter count,    confidence: proven }
      - { offset: 0x20, size: 4,  type: u32,   field: sampler count,      confidence: proven }
      - { offset: 0x24, size: 20, type: bytes, field: reserved,           confidence: proven, value: 0 }
    links:
      parameters:  { count: parameter_count, of: parameter, doc: The shader's settings. }
      samplers:    { count: sampler_count, of: sampler, doc: The shader's texture slots. }
      shader_path: { at: shader_path_offset, of: text, section: items, doc: "The shader, as a path that ends in `.spx`." }
      source_path: { at: source_path_offset, of: text, section: items, doc: "The `.matxml` file that this one was made from." }
      tail:
        doc: Bytes after the last string, which nothing points to. Most files have none.
        after: source_path
        size: rest
        of: bytes
        section: tail
        confidence: unknown

  parameter:
    doc: A named setting of the shader.
    size: 40
    fields:
      - { offset: 0x00, size: 8,  type: u64,   field: name offset,  confidence: proven }
      - { offset: 0x08, size: 8,  type: u64,   field: value offset, confidence: proven }
      - { offset: 0x10, size: 4,  type: u32,   field: key,          confidence: unknown }
      - { offset: 0x14, size: 4,  type: u32,   field: value type,   confidence: proven, enum: value_type }
      - { offset: 0x18, size: 16, type: bytes, field: reserved,     confidence: proven, value: 0 }
    let:
      next_offset:
        doc: The offset of the item that follows the value in the usual order.
        value: >-
          if position + 1 < len(file.parameters) then file.parameters[position + 1].name_offset
          else if len(file.samplers) > 0 then file.samplers[0].kind_name_offset
          else file.shader_path_offset
        confidence: proven
      room:
        doc: The bytes between the value's start and that item. It is negative or large in a file of another order.
        value: next_offset - value_offset
        confidence: proven
      full_size:
        doc: The bytes that a value of this type needs, or 0 if the type is not known.
        value: >-
          if value_type == value_type::boolean then 1
          else if value_type in [value_type::int, value_type::float] then 4
          else if value_type in [value_type::int2, value_type::float2] then 8
          else if value_type == value_type::float3 then 12
          else if value_type == value_type::float4 then 16
          else if value_type == value_type::float5 then 20
          else 0
        confidence: proven
      runs_to_next_item:
        doc: The value is cut short, is a float3 in its long form, or is of an unknown type.
        value: room >= 0 && (room < full_size || full_size == 0 || (value_type == value_type::float3 && room == 20))
        confidence: proven
    links:
      name: { at: name_offset, of: text, section: items, doc: The shader's name for the parameter. }
      value:
        doc: The value. It stays raw bytes if the next item cuts it short, or if its type is not known.
        at: value_offset
        size: if runs_to_next_item then room else full_size
        section: items
        on: value_type
        cases:
          boolean:     { is: 0,  of: u8 }
          int:         { is: 4,  of: i32 }
          int2:        { is: 5,  of: "i32[2]" }
          float:       { is: 8,  of: f32 }
          float2:      { is: 9,  of: float2 }
          float3:      { is: 10, of: float3 }
          long_float3: { is: 10, of: "f32[5]", doc: "The three floats, and then two that are 1.0." }
          float4:      { is: 11, of: float4 }
          float5:      { is: 12, of: "f32[5]" }

  sampler:
    doc: One texture slot of the shader.
    size: 48
    population: { elden-ring: 152138 }
    fields:
      - { offset: 0x00, size: 8,  type: u64,    field: kind name offset, confidence: proven }
      - { offset: 0x08, size: 8,  type: u64,    field: path offset,      confidence: proven }
      - { offset: 0x10, size: 4,  type: u32,    field: key,              confidence: unknown }
      - { offset: 0x14, size: 8,  type: float2, field: scale,            confidence: observed, doc: Scales the texture in U and V. }
      - { offset: 0x1C, size: 20, type: bytes,  field: reserved,         confidence: proven, value: 0 }
    links:
      kind: { at: kind_name_offset, of: text, section: items, doc: The slot's name. A model's binding of the same kind may replace the path. }
      path: { at: path_offset, of: text, section: items, doc: "The texture, or an empty string." }

enums:
  value_type:
    doc: What a parameter's value is.
    type: u32
    values:
      - { value: 0,  name: boolean, confidence: proven, doc: One byte. }
      - { value: 4,  name: int,     confidence: proven, doc: One i32. }
      - { value: 5,  name: int2,    confidence: proven, doc: Two i32. }
      - { value: 8,  name: float,   confidence: proven, doc: One float. }
      - { value: 9,  name: float2,  confidence: proven, doc: Two floats. }
      - { value: 10, name: float3,  confidence: proven, doc: "Three floats, often with two more after them." }
      - { value: 11, name: float4,  confidence: proven, doc: Four floats. }
      - { value: 12, name: float5,  confidence: proven, doc: Five floats. }

layout:
  doc: Nothing is aligned, so a one-byte value leaves every later string at an odd offset.
  undescribed: movable
  confidence: proven
  sections:
    items: { doc: "What the records point to: names and values for the parameters, kinds and paths for the samplers, and last the paths of the shader and the source." }
    tail:  { doc: The rest of the file. }

layoutc: 1
name: shapes
doc: One of each kind of value.
root: drawing
byte_order: [{ when: 'order == "B"', use: big }, { use: little }]

records:
  drawing:
    fields:
      - { offset: 0,  size: 3,  type: char,     field: magic,       confidence: proven, value: SHP, required: true }
      - { offset: 3,  size: 1,  type: char,     field: order,       confidence: proven, default: L }
      - { offset: 4,  size: 2,  type: u16,      field: shape count, confidence: proven }
      - { offset: 6,  size: 2,  type: u16,      field: word count,  confidence: proven }
      - { offset: 8,  size: 8,  type: u64,      field: serial,      confidence: observed, doc: 'It has "quotes" and a \.' }
      - { offset: 16, size: 1,  type: u8,       field: class,       confidence: inferred, allowed: [0, 1] }
      - { offset: 17, size: 1,  type: u8,       field: style,       confidence: observed, enum: style }
      - { offset: 18, size: 2,  type: bytes,    field: bytes,       confidence: unknown }
      - { offset: 20, size: 12, type: "f32[3]", field: origin,      confidence: observed }
      - { offset: 32, size: 4,  type: "f16[2]", field: scale,       confidence: observed }
    links:
      words:  { count: word_count, of: u32 }
      shapes: { count: shape_count, of: shape }
    let:
      total: shape_count + word_count

  shape:
    fields:
      - { offset: 0,    size: 1,      type: u8,   field: kind,        confidence: proven, enum: kind }
      - { offset: 1,    size: 1,      type: u8,   field: body size,   confidence: proven }
      - { offset: 2,    size: 1,      type: u8,   field: child count, confidence: proven }
      - { offset: 3,    size: 1,      type: u8,   field: length,      confidence: proven }
      - { offset: next, size: length, type: text, field: name,        confidence: proven }
    links:
      body:
        size: body_size
        confidence: proven
        cases:
          circle: { when: "kind == kind::circle", of: circle }
          label:  { when: "kind == kind::label", of: text }
      children: { count: child_count, of: shape }

  circle:
    fields:
      - { offset: 0, size: 4, type: f32, field: radius, confidence: proven }

enums:
  kind:
    type: u8
    values:
      - { value: 1, name: circle, confidence: proven }
      - { value: 2, name: label,  confidence: proven }

bits:
  style:
    type: u8
    values:
      - { mask: 1, name: bold,   confidence: observed }
      - { mask: 2, name: filled, confidence: observed }

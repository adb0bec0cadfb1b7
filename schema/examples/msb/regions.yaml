records:
  region:
    doc: A point or a volume in the map. Its kind says what it is for.
    size: 104
    population: { elden-ring: 36409 }
    fields:
      - { offset: 0x00, size: 8,  type: u64,    field: name offset,      confidence: sourced, source: sfn }
      - { offset: 0x08, size: 4,  type: i32,    field: kind,             confidence: sourced, source: sfn, doc: "5 spawns an effect, and 8 is a spawn point." }
      - { offset: 0x0C, size: 4,  type: u32,    field: index in kind,    confidence: proven, doc: How many regions of its kind come before it. }
      - { offset: 0x10, size: 4,  type: i32,    field: shape kind,       confidence: sourced, source: sfn, enum: shape_kind }
      - { offset: 0x14, size: 12, type: float3, field: translation,      confidence: sourced, source: sfn }
      - { offset: 0x20, size: 12, type: float3, field: rotation,         confidence: sourced, source: sfn, doc: In degrees. }
      - { offset: 0x2C, size: 4,  type: u32,    field: number,           confidence: proven, doc: "A number that is unique among the regions of the file, and is not an index." }
      - { offset: 0x30, size: 8,  type: u64,    field: list 30 offset,   confidence: observed }
      - { offset: 0x38, size: 8,  type: u64,    field: list 38 offset,   confidence: observed }
      - { offset: 0x40, size: 8,  type: bytes,  field: unknown 40,       confidence: unknown }
      - { offset: 0x48, size: 8,  type: u64,    field: shape offset,     confidence: sourced, source: sfn }
      - { offset: 0x50, size: 8,  type: u64,    field: entity offset,    confidence: sourced, source: sfn }
      - { offset: 0x58, size: 8,  type: u64,    field: type data offset, confidence: sourced, source: sfn }
      - { offset: 0x60, size: 8,  type: u64,    field: extra offset,     confidence: proven }
    links:
      name:    { <<: &own { from: record, section: body }, at: name_offset, of: text }
      list_30: { <<: *own, at: list_30_offset, of: short_list, align: 4, confidence: unknown }
      list_38: { <<: *own, at: list_38_offset, of: short_list, align: 4, confidence: unknown }
      shape:
        <<: *own
        doc: The dimensions of the shape. The data of a composite shape stays raw bytes.
        at: shape_offset
        absent: 0
        end: entity_offset
        align: 8
        on: shape_kind
        cases:
          radius:    { is: [circle, sphere], of: f32 }
          cylinder:  { is: cylinder,  of: float2, doc: The radius and the height. }
          rectangle: { is: rectangle, of: float2, doc: The width and the depth. }
          box:       { is: box,       of: float3, doc: "The width, the depth and the height." }
      entity:
        <<: *own
        at: entity_offset
        end: if type_data_offset != 0 then type_data_offset else extra_offset
        of: bytes
        align: if present(shape) then 4 else 8
      type_data:
        <<: *own
        doc: The data that depends on the region's kind. It runs up to the extra block.
        at: type_data_offset
        absent: 0
        end: extra_offset
        on: kind
        cases:
          effect: { is: 5, of: effect }
      extra: { <<: *own, at: extra_offset, of: extra }

  short_list:
    doc: Numbers of unknown meaning. A region has two such lists, which are usually empty.
    fields:
      - { offset: 0, size: 2,      type: u16,          field: count,   confidence: inferred }
      - { offset: 2, size: varies, type: "i16[count]", field: numbers, confidence: unknown }

  effect:
    doc: The type data of a region that spawns an effect.
    fields:
      - { offset: 0x0, size: 4,    type: i32,   field: effect ID,       confidence: proven, doc: The number of an FXR file. }
      - { offset: 0x4, size: 4,    type: u32,   field: starts disabled, confidence: sourced, source: sfn, allowed: [0, 1] }
      - { offset: 0x8, size: rest, type: bytes, field: alignment,       confidence: inferred }

  event:
    doc: Something that happens in the map.
    size: 48
    population: { elden-ring: 7585 }
    fields:
      - { offset: 0x00, size: 8, type: u64, field: name offset,      confidence: sourced, source: sfn }
      - { offset: 0x08, size: 4, type: u32, field: number,           confidence: proven, doc: "A number that is unique among the events of the file, and is not an index." }
      - { offset: 0x0C, size: 4, type: i32, field: kind,             confidence: sourced, source: sfn }
      - { offset: 0x10, size: 4, type: u32, field: index in kind,    confidence: proven, doc: "How many events of its kind come before it, except in two events of kind -1." }
      - { offset: 0x14, size: 4, type: i32, field: unknown 14,       confidence: unknown }
      - { offset: 0x18, size: 8, type: u64, field: base offset,      confidence: sourced, source: sfn }
      - { offset: 0x20, size: 8, type: u64, field: type data offset, confidence: sourced, source: sfn }
      - { offset: 0x28, size: 8, type: u64, field: extra offset,     confidence: proven }
    links:
      name:      { <<: *own, at: name_offset, of: text }
      base:      { <<: *own, at: base_offset, of: event_base, align: 8 }
      type_data: { <<: *own, at: type_data_offset, absent: 0, end: extra_offset, of: bytes, doc: The data that depends on the event's kind. }
      extra:     { <<: *own, at: extra_offset, of: extra }

  event_base:
    doc: "The part, the region and the entity that an event refers to."
    fields:
      - { offset: 0x0, size: 4, type: i32,   field: part index,   confidence: sourced, source: sfn, default: -1 }
      - { offset: 0x4, size: 4, type: i32,   field: region index, confidence: sourced, source: sfn, default: -1 }
      - { offset: 0x8, size: 4, type: i32,   field: entity ID,    confidence: sourced, source: sfn }
      - { offset: 0xC, size: 4, type: bytes, field: unknown 0C,   confidence: unknown }

  extra:
    doc: The block that ends every region and event.
    size: 32
    population: { elden-ring: 43994 }
    fields:
      - { offset: 0x00, size: 4,  type: u32,   field: map word,   confidence: proven, default: 0xFFFFFFFF,
          doc: "The ID of a map, with its area in the top byte, or 0xFFFFFFFF for none." }
      - { offset: 0x04, size: 4,  type: u32,   field: unknown 04, confidence: unknown, doc: "13 with a map word, and otherwise 0." }
      - { offset: 0x08, size: 4,  type: u32,   field: unknown 08, confidence: unknown }
      - { offset: 0x0C, size: 4,  type: i32,   field: unknown 0C, confidence: unknown, default: -1, doc: -1 unless there is a map word. }
      - { offset: 0x10, size: 16, type: bytes, field: reserved,   confidence: proven, value: 0 }

enums:
  shape_kind:
    doc: The shape of a region.
    type: i32
    values:
      - { value: -1, name: none,      confidence: sourced, source: sfn }
      - { value: 0,  name: point,     confidence: sourced, source: sfn }
      - { value: 1,  name: circle,    confidence: sourced, source: sfn }
      - { value: 2,  name: sphere,    confidence: sourced, source: sfn }
      - { value: 3,  name: cylinder,  confidence: sourced, source: sfn }
      - { value: 4,  name: rectangle, confidence: sourced, source: sfn }
      - { value: 5,  name: box,       confidence: sourced, source: sfn }
      - { value: 6,  name: composite, confidence: sourced, source: sfn, doc: It is made of other regions. }

claims:
  map_words:
    says: A region or an event has a map word.
    each: extra
    holds: map_word != 0xFFFFFFFF
    rate: true
    confidence: proven
    published: { elden-ring: 756/43994 }

records:
  head:
    doc: Facts about the whole font.
    fields:
      - { offset: 0x00, size: 4, type: u32,      field: version,       confidence: observed, value: 0x00010000 }
      - { offset: 0x04, size: 4, type: u32,      field: revision,      confidence: observed, doc: In 65536ths. }
      - { offset: 0x08, size: 4, type: u32,      field: adjustment,    confidence: observed, computed: "(0xB1B0AFBA - sum32(0, file_size())) & 0xFFFFFFFF" }
      - { offset: 0x0C, size: 4, type: u32,      field: magic,         confidence: observed, value: 0x5F0F3CF5 }
      - { offset: 0x10, size: 2, type: u16,      field: flags,         confidence: observed }
      - { offset: 0x12, size: 2, type: u16,      field: units per em,  confidence: observed, holds: units_per_em >= 16 && units_per_em <= 16384 }
      - { offset: 0x14, size: 8, type: i64,      field: created,       confidence: observed, doc: Seconds since 1904. }
      - { offset: 0x1C, size: 8, type: i64,      field: modified,      confidence: observed }
      - { offset: 0x24, size: 8, type: "i16[4]", field: bounds,        confidence: observed, doc: "Left, bottom, right and top." }
      - { offset: 0x2C, size: 2, type: u16,      field: style,         confidence: observed, enum: style }
      - { offset: 0x2E, size: 2, type: u16,      field: smallest size, confidence: observed, doc: In pixels. }
      - { offset: 0x30, size: 2, type: i16,      field: direction,     confidence: observed }
      - { offset: 0x32, size: 2, type: i16,      field: long offsets,  confidence: observed, allowed: [0, 1], doc: Whether `loca` has 32-bit offsets. }
      - { offset: 0x34, size: 2, type: i16,      field: glyph format,  confidence: observed, value: 0 }

  horizontal_header:
    doc: The metrics of a line of text.
    fields:
      - { offset: 0x00, size: 4, type: u32,   field: version,             confidence: observed, value: 0x00010000 }
      - { offset: 0x04, size: 2, type: i16,   field: ascender,            confidence: observed }
      - { offset: 0x06, size: 2, type: i16,   field: descender,           confidence: observed }
      - { offset: 0x08, size: 2, type: i16,   field: line gap,            confidence: observed }
      - { offset: 0x0A, size: 2, type: u16,   field: widest advance,      confidence: observed }
      - { offset: 0x0C, size: 2, type: i16,   field: least left bearing,  confidence: observed }
      - { offset: 0x0E, size: 2, type: i16,   field: least right bearing, confidence: observed }
      - { offset: 0x10, size: 2, type: i16,   field: widest extent,       confidence: observed }
      - { offset: 0x12, size: 2, type: i16,   field: caret rise,          confidence: observed }
      - { offset: 0x14, size: 2, type: i16,   field: caret run,           confidence: observed }
      - { offset: 0x16, size: 2, type: i16,   field: caret offset,        confidence: observed }
      - { offset: 0x18, size: 8, type: bytes, field: reserved,            confidence: observed, value: 0 }
      - { offset: 0x20, size: 2, type: i16,   field: metric format,       confidence: observed, value: 0 }
      - { offset: 0x22, size: 2, type: u16,   field: metric count,        confidence: observed }

  maximum_profile:
    doc: How much memory the font needs.
    fields:
      - { offset: 0x00, size: 4,  type: u32,       field: version,     confidence: observed, allowed: [0x00010000, 0x00005000] }
      - { offset: 0x04, size: 2,  type: u16,       field: glyph count, confidence: observed }
      - { offset: 0x06, size: 26, type: "u16[13]", field: limits,      confidence: observed, when: version == 0x00010000 }

  naming:
    doc: The font's names, as ranges of one run of bytes.
    fields:
      - { offset: 0x00, size: 2,      type: u16,   field: version,        confidence: observed, allowed: [0, 1] }
      - { offset: 0x02, size: 2,      type: u16,   field: name count,     confidence: observed }
      - { offset: 0x04, size: 2,      type: u16,   field: storage offset, confidence: observed, computed: start(storage) - start(version) }
      - { offset: 0x06, size: varies, type: "name[name count]", field: names, confidence: observed }
      - { offset: next, size: 2,      type: u16,   field: language count, confidence: inferred, when: version == 1 }
      - { offset: next, size: varies, type: "u16[2][language count]", field: languages, confidence: inferred, when: version == 1, doc: The length and offset of each language's tag. }
      - { offset: next, size: rest,   type: bytes, field: storage,        confidence: observed }

  name:
    doc: One name in one language. To change it, append its bytes to the storage and point here at them.
    fields:
      - { offset: 0x00, size: 2, type: u16, field: platform, confidence: observed }
      - { offset: 0x02, size: 2, type: u16, field: encoding, confidence: observed }
      - { offset: 0x04, size: 2, type: u16, field: language, confidence: observed }
      - { offset: 0x06, size: 2, type: u16, field: kind,     confidence: observed, enum: name_kind }
      - { offset: 0x08, size: 2, type: u16, field: length,   confidence: observed }
      - { offset: 0x0A, size: 2, type: u16, field: offset,   confidence: observed, doc: From the start of the storage. }

enums:
  name_kind:
    type: u16
    values:
      - { value: 0, name: copyright,       confidence: observed }
      - { value: 1, name: family,          confidence: observed }
      - { value: 2, name: subfamily,       confidence: observed }
      - { value: 3, name: identifier,      confidence: observed }
      - { value: 4, name: full name,       confidence: observed }
      - { value: 5, name: version,         confidence: observed }
      - { value: 6, name: postscript name, confidence: observed }

bits:
  style:
    type: u16
    values:
      - { mask: 0x01, name: bold,   confidence: observed }
      - { mask: 0x02, name: italic, confidence: observed }

claims:
  names_in_storage:
    says: Every name lies within the storage.
    each: naming
    over: names
    holds: it.offset + it.length <= len(storage)
    confidence: observed

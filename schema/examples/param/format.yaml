layoutc: 1
name: param
title: PARAM tables
doc: The numbered rows in which FromSoftware's games keep the settings of weapons, characters and much else.
root: header
file_names: ["*.param"]
byte_order: [{ when: byte_order_mark != 0, use: big }, { use: little }]
text: [{ when: name_flags & 0x01 != 0, use: utf16 }, { use: shift_jis }]

games: { dark-souls: Dark Souls, dark-souls-2: Dark Souls II, sekiro: Sekiro, elden-ring: Elden Ring }
subject: [sekiro, elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: The layouts of Sekiro and Elden Ring and their levels. }
  sfn:  { name: SoulsFormatsNEXT, url: "https://github.com/soulsmods/SoulsFormatsNEXT", doc: "The flags and the strings offset, as the engine wiki reports them." }
published_by: wiki

pages: [overview.md]

records:
  header:
    doc: Names the type of the rows, counts them, and says which variant of the layout the file has.
    size: if has_long_offsets then 64 else 48
    fields:
      - { offset: 0x00, size: 4,  type: u32,   field: strings offset,   confidence: sourced, source: sfn,
          doc: "Where the strings start, in most files. A reader follows each string's own offset instead." }
      - { offset: 0x04, size: 2,  type: u16,   field: reserved,         confidence: proven, value: 0, when: has_long_offsets }
      - { offset: 0x04, size: 2,  type: u16,   field: short data start, confidence: observed, games: [dark-souls, sekiro], when: "!has_long_offsets",
          computed: end(rows), doc: Where the data of the rows starts. }
      - { offset: 0x06, size: 2,  type: u16,   field: unknown 06,       confidence: unknown, doc: "0, 1 or 2, depending on the row type." }
      - { offset: 0x08, size: 2,  type: u16,   field: data version,     confidence: proven, doc: The revision of the row type. }
      - { offset: 0x0A, size: 2,  type: u16,   field: row count,        confidence: proven }
      - { offset: 0x0C, size: 32, type: char,  field: inline type,      confidence: observed, games: [dark-souls, dark-souls-2, sekiro], when: "!has_type_offset",
          doc: "The name of the row type and a zero byte, then zeros or spaces." }
      - { offset: 0x0C, size: 4,  type: u32,   field: reserved,         confidence: proven, value: 0, when: has_type_offset }
      - { offset: 0x10, size: 8,  type: u64,   field: type offset,      confidence: proven, when: has_type_offset }
      - { offset: 0x18, size: 20, type: bytes, field: reserved,         confidence: proven, value: 0, when: has_type_offset }
      - { offset: 0x2C, size: 1,  type: u8,    field: byte order mark,  confidence: sourced, source: sfn, doc: 0 in a little-endian file. }
      - { offset: 0x2D, size: 1,  type: u8,    field: layout flags,     confidence: sourced, source: sfn, default: 0x85 }
      - { offset: 0x2E, size: 1,  type: u8,    field: name flags,       confidence: sourced, source: sfn, default: 0x07,
          doc: "With 0x01 the names of rows are UTF-16, and without it Shift-JIS." }
      - { offset: 0x2F, size: 1,  type: u8,    field: unknown 2F,       confidence: unknown }
      - { offset: 0x30, size: 8,  type: u64,   field: data start,       confidence: proven, when: has_long_offsets,
          computed: end(rows), doc: Where the data of the rows starts. }
      - { offset: 0x38, size: 8,  type: u64,   field: reserved,         confidence: proven, value: 0, when: has_long_offsets }
    let:
      has_long_offsets: { value: layout_flags & 0x04 != 0, confidence: sourced, source: sfn, doc: Offsets have 64 bits. }
      has_type_offset:  { value: layout_flags & 0x80 != 0, confidence: sourced, source: sfn, doc: The name of the row type is among the strings. }
      row_size:
        value: (if row_count > 1 then rows[1].data_offset else if has_type_offset then type_offset else strings_offset) - rows[0].data_offset
        doc: "The size of each row's data. The file does not state it, so it is the distance from the first row's data to the data or text that follows it."
        confidence: observed
    refuse:
      - { when: data_start == 0 && short_data_start == 0, says: this file has no header of a table, other_format: true }
      - { when: layout_flags & 0x07 == 0x03, says: "the schema does not describe the header of a table with these layout flags" }
    links:
      type: { at: type_offset, when: has_type_offset, of: text, encoding: latin1, section: strings, doc: "The name of the row type, such as `NPC_PARAM_ST`." }
      rows: { count: row_count, of: row }

  row:
    doc: "The ID of a row, and the offsets of its data and its name."
    fields:
      - { offset: 0x00, size: 4, type: i32, field: ID,          confidence: proven }
      - { offset: 0x04, size: 4, type: u32, field: reserved,    confidence: proven, value: 0, when: file.has_long_offsets }
      - { offset: next, size: 8, type: u64, field: data offset, confidence: proven, width: &word if file.has_long_offsets then 64 else 32 }
      - { offset: next, size: 8, type: u64, field: name offset, confidence: proven, width: *word,
          doc: "0 for a row that has no name. With the flags 0x85, the games' own rows have no name or share an empty one." }
    links:
      data: { at: data_offset, size: file.row_size, of: bytes, section: data, doc: The fields of the row. Their definition is not in the file. }
      name: { at: name_offset, absent: 0, of: text, section: strings, shared: true }

layout:
  doc: The data follows the row records, and the strings follow the data. Some tools store equal names once, and some end the file with zeros.
  confidence: observed
  checked_when: false
  sections:
    data:    { doc: The data of each row. }
    strings: { start: strings_offset, doc: "The name of the row type, and then the names of the rows." }

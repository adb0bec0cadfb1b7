layoutc: 1
name: msb
title: MSB map layouts
doc: The models, parts, regions and events of one map of Elden Ring.
root: header
text: utf16

games: { elden-ring: Elden Ring, nightreign: Nightreign }
subject: [elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The layouts, their levels and the figures for a whole install." }
  sfn:  { name: SoulsFormatsNEXT, url: "https://github.com/soulsmods/SoulsFormatsNEXT", doc: "The kinds, the shapes and some fields, as the engine wiki reports them." }
published_by: wiki

files: [parts.yaml, regions.yaml]
pages: [overview.md]

records:
  header:
    doc: The start of the file, which the first section follows.
    population: { elden-ring: 935 }
    fields:
      - { offset: 0x0, size: 4, type: char,  field: magic,       confidence: observed, value: "MSB ", required: true }
      - { offset: 0x4, size: 4, type: u32,   field: unknown 04,  confidence: unknown, value: 1 }
      - { offset: 0x8, size: 4, type: u32,   field: header size, confidence: observed, value: 16 }
      - { offset: 0xC, size: 4, type: bytes, field: unknown 0C,  confidence: unknown, default: [0, 0, 1, 0xFF] }
    links:
      models: { of: section, confidence: proven, doc: "The first section. The others follow from it through `next`." }

  section:
    doc: A named list of records. It also points to the next section.
    fields:
      - { offset: 0x00, size: 4,      type: u32,                        field: revision,      confidence: proven, default: 73,
          doc: "From 46 to 74 in Elden Ring, and 33 or 35 in Sekiro." }
      - { offset: 0x04, size: 4,      type: u32,                        field: pointer count, confidence: proven, doc: It counts the offset of the next section too. }
      - { offset: 0x08, size: 8,      type: u64,                        field: name offset,   confidence: proven }
      - { offset: 0x10, size: varies, type: "entry[pointer count - 1]", field: entries,       confidence: proven }
      - { offset: next, size: 8,      type: u64,                        field: next offset,   confidence: proven, doc: 0 in the last section. }
    links:
      name: { at: name_offset, of: text, section: body, doc: The name says what kind of record the section holds. }
      next: { at: next_offset, absent: 0, of: section, section: body, align: 8 }
    order: { when: "true", links: [name, entries, next] }

  entry:
    doc: The offset of one record of a section.
    fields:
      - { offset: 0, size: 8, type: u64, field: offset, confidence: proven }
    let:
      record_end:
        doc: "A record runs up to the next record, the next section or the end of the file."
        value: >-
          if position + 1 < len(parent.entries) then parent.entries[position + 1].offset
          else if parent.next_offset != 0 then parent.next_offset
          else file_size()
        confidence: proven
    links:
      record:
        at: offset
        section: body
        align: 8
        cases:
          older:  { when: parent.revision < 46,            of: bytes, size: record_end - offset, doc: A record of an earlier game. }
          model:  { when: parent.name == "MODEL_PARAM_ST", of: model_entry }
          event:  { when: parent.name == "EVENT_PARAM_ST", of: event }
          region: { when: parent.name == "POINT_PARAM_ST", of: region }
          part:   { when: parent.name == "PARTS_PARAM_ST", of: part }
          raw:    { of: bytes, size: record_end - offset, doc: A route or a layer. }

layout:
  doc: Each section is its header, its name and its records, and each record is followed by all that it points to.
  confidence: observed
  pad_to: 8
  sections:
    body: { doc: Everything after the table of the first section. }

layoutc: 1
name: msb
title: MSB map layouts
doc: The models of one map of Elden Ring, the places where they stand, and the map's regions and events.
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
      models: { of: section, confidence: proven, doc: "The first section, which leads to the others." }

  section:
    doc: A named list of entries, and one step of the chain of sections.
    fields:
      - { offset: 0x00, size: 4,      type: u32,                        field: revision,      confidence: proven, default: 73 }
      - { offset: 0x04, size: 4,      type: u32,                        field: pointer count, confidence: proven, doc: It counts the offset of the next section too. }
      - { offset: 0x08, size: 8,      type: u64,                        field: name offset,   confidence: proven, computed: start(name) }
      - { offset: 0x10, size: varies, type: "entry[pointer count - 1]", field: entries,       confidence: proven }
      - { offset: next, size: 8,      type: u64,                        field: next offset,   confidence: proven, doc: 0 in the last section. }
      - { offset: next, size: varies, type: text,                       field: name,          confidence: proven, doc: It says what the records are. }
    refuse:
      - { when: name_offset != start(name), says: the name of this section does not follow its offsets }
    let:
      is_described:
        value: revision >= 46 && name in ["MODEL_PARAM_ST", "EVENT_PARAM_ST", "POINT_PARAM_ST", "PARTS_PARAM_ST"]
        doc: This schema describes its entries. The revisions of Elden Ring start at 46, and those of Sekiro are 33 and 35.
        confidence: inferred
    links:
      next: { at: next_offset, absent: 0, of: section, section: body, align: 8 }

  entry:
    doc: Points to one record of a section.
    fields:
      - { offset: 0, size: 8, type: u64, field: offset, confidence: proven }
    links:
      record:
        when: parent.is_described
        at: offset
        section: body
        align: 8
        on: parent.name
        cases:
          model:  { is: MODEL_PARAM_ST, of: model_entry }
          event:  { is: EVENT_PARAM_ST, of: event }
          region: { is: POINT_PARAM_ST, of: region }
          part:   { is: PARTS_PARAM_ST, of: part }
      raw:
        doc: A route, a layer, or a record of an earlier game. Its offsets count from its own start, so it can move as a whole.
        when: "!parent.is_described"
        at: offset
        size: to_next
        end: if parent.next_offset == 0 then file_size() else parent.next_offset
        of: bytes
        section: body
        align: 8

layout:
  doc: Each section is its header, its name and its records, and each record is followed by all that it points to.
  confidence: observed
  pad_to: 8
  sections:
    body: { doc: All that follows the name of the first section. }

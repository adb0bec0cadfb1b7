layoutc: 1
name: fmg
title: FMG message files
doc: The tables from IDs to strings in which FromSoftware's games keep their text.
root: header
file_names: ["*.fmg"]
byte_order: [{ when: big_endian, use: big }, { use: little }]
text: [{ when: unicode, use: utf16 }, { use: shift_jis }]
version: version

games: { dark-souls: Dark Souls, dark-souls-2: Dark Souls II, sekiro: Sekiro, elden-ring: Elden Ring }
subject: [sekiro, elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "Version 2, its levels and the figures for whole installs." }
  sfn:  { name: SoulsFormatsNEXT, url: "https://github.com/soulsmods/SoulsFormatsNEXT", doc: "The encoding of the strings, as the engine wiki reports it." }
published_by: wiki

pages: [overview.md]

records:
  header:
    doc: Counts the groups and the slots, which follow it in that order.
    size: if version == 2 then 40 else 28
    population: { sekiro: 504, elden-ring: 3968 }
    fields:
      - { offset: 0x00, size: 1, type: u8,   field: reserved,     confidence: proven, value: 0, required: true }
      - { offset: 0x01, size: 1, type: bool, field: big endian,   confidence: proven }
      - { offset: 0x02, size: 1, type: u8,   field: version,      confidence: proven, allowed: [2, 1], required: true }
      - { offset: 0x03, size: 1, type: u8,   field: reserved,     confidence: proven, value: 0 }
      - { offset: 0x04, size: 4, type: u32,  field: file length,  confidence: proven, computed: file_size() }
      - { offset: 0x08, size: 1, type: bool, field: Unicode,      confidence: proven, default: true, doc: The strings are UTF-16. }
      - { offset: 0x09, size: 3, type: bytes, field: unknown 09,  confidence: unknown }
      - { offset: 0x0C, size: 4, type: u32,  field: group count,  confidence: proven }
      - { offset: 0x10, size: 4, type: u32,  field: slot count,   confidence: proven }
      - { offset: 0x14, size: 4, type: u32,  field: unknown 14,   confidence: unknown, value: 0xFF, when: version == 2 }
      - { offset: next, size: 8, type: u64,  field: slots offset, confidence: proven, width: &word if file.version == 2 then 64 else 32,
          computed: start(slots), doc: "Where the slots start, which is where the groups end." }
      - { offset: next, size: 8, type: u64,  field: reserved end, confidence: proven, width: *word, value: 0 }
    refuse:
      - { when: slots_offset != end(groups), says: the slots do not follow the groups }
    links:
      groups: { count: group_count, of: group }
      slots:  { count: slot_count,  of: slot }

  group:
    doc: A run of consecutive IDs, each with a slot.
    size: if file.version == 2 then 16 else 12
    population: { sekiro: 46738, elden-ring: 787143 }
    fields:
      - { offset: 0x0, size: 4, type: u32, field: first slot, confidence: proven }
      - { offset: 0x4, size: 4, type: i32, field: first ID,   confidence: proven }
      - { offset: 0x8, size: 4, type: i32, field: last ID,    confidence: proven, doc: The range includes this ID. }
      - { offset: 0xC, size: 4, type: u32, field: reserved,   confidence: proven, value: 0, when: file.version == 2 }
    links:
      slots: { first: first_slot, count: last_id - first_id + 1, owns: slots, doc: The group has a slot for each ID from the first to the last. }

  slot:
    doc: The string of one ID.
    population: { sekiro: 381243, elden-ring: 7526881 }
    fields:
      - { offset: 0, size: 8, type: u64, field: text offset, confidence: proven, width: *word, doc: 0 for an ID that has no string. }
    links:
      text: { at: text_offset, absent: 0, of: text, section: strings, confidence: sourced, source: sfn }

layout:
  doc: The strings follow the slots, in their order. Some files then have zeros up to a multiple of 4 bytes, or a few more.
  confidence: observed
  checked_when: false
  optional_tail: 4
  sections:
    strings: { doc: "The strings, each with its terminator." }

claims:
  groups_ascend:
    says: A group's IDs are above those of the group before it.
    each: group
    holds: position == 0 || first_id > file.groups[position - 1].last_id
    confidence: proven
    published: { sekiro: 46738/46738, elden-ring: 787143/787143 }
  empty_slots:
    says: An ID has no string.
    each: slot
    holds: "!present(text)"
    rate: true
    confidence: proven
    published: { sekiro: 114867/381243, elden-ring: 5481630/7526881 }

questions:
  empty_slot:
    asks: Does a game treat an ID with an empty slot like an ID that no group has?
    about: slot.text
    settled_by: Have a game show one ID of each kind, and compare the two.

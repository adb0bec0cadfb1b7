layoutc: 1
name: ttf
title: TrueType fonts
doc: A directory of tables, each with a checksum.
root: font
byte_order: big
files: [tables.yaml]
pages: [overview.md]

records:
  font:
    doc: The table directory. Its three search fields are for a binary search of the entries.
    refuse:
      - { when: table_count == 0, says: "it has no tables, as when an icon cache starts like a font", other_format: true }
    fields:
      - { offset: 0x00, size: 4, type: bytes, field: version,        confidence: observed, value: [0, 1, 0, 0], required: true }
      - { offset: 0x04, size: 2, type: u16,   field: table count,    confidence: observed }
      - { offset: 0x06, size: 2, type: u16,   field: search range,   confidence: observed, computed: 16 << levels }
      - { offset: 0x08, size: 2, type: u16,   field: entry selector, confidence: observed, computed: levels }
      - { offset: 0x0A, size: 2, type: u16,   field: range shift,    confidence: observed, computed: 16 * table_count - search_range }
      - { offset: 0x0C, size: varies, type: "table[table count]", field: tables, confidence: observed }
    let:
      levels: log2(table_count)

  table:
    doc: An entry of the directory.
    fields:
      - { offset: 0x00, size: 4, type: char, field: tag, confidence: observed }
      - offset: 0x04
        size: 4
        type: u32
        field: checksum
        confidence: observed
        doc: The sum of the table's words. The checksum of `head` leaves out its [adjustment](field:head.adjustment).
        computed: >-
          (sum32(start(body), end(body)) - (if tag == "head" then sum32(start(body) + 8, start(body) + 12) else 0))
          & 0xFFFFFFFF
      - { offset: 0x08, size: 4, type: u32, field: offset, confidence: observed }
      - { offset: 0x0C, size: 4, type: u32, field: length, confidence: observed }
    links:
      body:
        at: offset
        size: length
        section: bodies
        align: 4
        on: tag
        cases:
          head: { is: head, of: head }
          hhea: { is: hhea, of: horizontal_header }
          maxp: { is: maxp, of: maximum_profile }
          name: { is: name, of: naming }

layout:
  doc: The tables may be in any order. An edit that changes a size puts them in the order of the directory.
  checked_when: false
  confidence: observed
  sections:
    bodies: { pad_to: 4 }

claims:
  required_tables:
    says: A font has one of each of the four tables that are described here.
    holds: count(tables, present(it.body.head) || present(it.body.hhea) || present(it.body.maxp) || present(it.body.name)) == 4
    confidence: observed
  tables_aligned:
    says: Tables start at multiples of four.
    each: table
    holds: offset % 4 == 0
    confidence: observed

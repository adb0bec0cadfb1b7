layoutc: 1
name: bhf4
title: BHF4 split binders
doc: The index of a BND4 binder whose members' data is in a second file.
root: header
imports: [bnd4]
companion: { replace: bhd, with: bdt }
byte_order: [{ when: big_endian, use: big }, { use: little }]
text: [{ when: utf_16_names, use: utf16 }, { use: shift_jis }]

games:
  dark-souls-2: Dark Souls II
  bloodborne: Bloodborne
  dark-souls-3: Dark Souls III
  sekiro: Sekiro
  elden-ring: Elden Ring
subject: [sekiro, elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The layouts, their levels and the figures for whole installs." }
  sfn: { name: SoulsFormatsNEXT, doc: "The flags, and the optional fields of a member." }
published_by: wiki

pages: [index.md]

records:
  header:
    doc: The header of BND4, with another magic and without the end of the headers.
    extends: bnd4.header
    size: 64
    population: { sekiro: 76, elden-ring: 1996 }
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic,       confidence: observed, value: BHF4, required: true }
      - { offset: 0x28, size: 8, type: u64,  field: headers end, confidence: observed, value: 0 }

  member:
    doc: One file in the binder. Its data offset counts from the start of the data file.
    extends: bnd4.member
    fields:
      - { offset: 0x10, size: 8, type: u64, field: decoded size, confidence: sourced, source: sfn, when: file.has_decoded_sizes,
          doc: The same as the stored size unless the member is compressed. }
    links:
      data:
        doc: The member's bytes, which may be an envelope or another binder.
        in: companion
        at: data_offset
        size: stored_size
        align: 16
        of: bytes
        holds: file
        named_by: name
        codec: [{ when: is_compressed, use: zlib }, { use: stored }]
        decoded_size: decoded_size

  data_header:
    doc: The start of the data file. Nothing in the index points to it.
    size: 48
    fields:
      - { offset: 0x00, size: 4,  type: char,  field: magic,            confidence: observed, value: BDF4 }
      - { offset: 0x04, size: 1,  type: bool,  field: unknown 04,       confidence: unknown }
      - { offset: 0x05, size: 1,  type: bool,  field: unknown 05,       confidence: unknown }
      - { offset: 0x06, size: 3,  type: bytes, field: reserved,         confidence: observed, value: 0 }
      - { offset: 0x09, size: 1,  type: bool,  field: big endian,       confidence: sourced, source: sfn }
      - { offset: 0x0A, size: 1,  type: bool,  field: little bit order, confidence: sourced, source: sfn, default: true }
      - { offset: 0x0B, size: 5,  type: bytes, field: reserved,         confidence: observed, value: 0 }
      - { offset: 0x10, size: 8,  type: u64,   field: unknown 10,       confidence: unknown, allowed: [48, 64],
          doc: "The wiki calls this the size of the header. It is 48 in every data file of Sekiro and Elden Ring." }
      - { offset: 0x18, size: 8,  type: char,  field: version,          confidence: sourced, source: sfn, default: "07D7R6\0\0" }
      - { offset: 0x20, size: 16, type: bytes, field: reserved,         confidence: observed, value: 0 }

layout:
  doc: The names and the hash table stay in the index, in the same order as in BND4.
  confidence: proven
  checked_when: false
  sections:
    names:      { doc: "The members' names, with nothing between them." }
    hash_table: { doc: "The hash table, if there is one, on a multiple of 8 bytes." }

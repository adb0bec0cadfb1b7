layoutc: 1
name: bhf3
title: BHF3 split binders
doc: The index of a BND3 binder whose members' data is in a second file.
root: header
imports: [bnd3]
companion: { replace: bhd, with: bdt }
byte_order: [{ when: big_endian || flags & 0x01 != 0, use: big }, { use: little }]
text: shift_jis

games: { dark-souls: Dark Souls, dark-souls-2: Dark Souls II }
subject: [dark-souls]

sources:
  sfn: { name: SoulsFormatsNEXT, doc: The whole layout. }

pages: [index.md]

records:
  header:
    doc: The header of BND3, with another magic and with zeros after the member count.
    extends: bnd3.header
    size: 32
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic,       confidence: sourced, source: sfn, value: BHF3, required: true }
      - { offset: 0x14, size: 4, type: u32,  field: headers end, confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x18, size: 4, type: u32,  field: unknown 18,  confidence: unknown, value: 0 }

  member:
    doc: One file in the binder. Its data offset counts from the start of the data file.
    extends: bnd3.member
    fields:
      - { offset: next, size: 4, type: u32, field: decoded size, confidence: sourced, source: sfn, when: file.has_decoded_sizes,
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
    size: 16
    fields:
      - { offset: 0x0, size: 4, type: char, field: magic,    confidence: sourced, source: sfn, value: BDF3 }
      - { offset: 0x4, size: 8, type: char, field: version,  confidence: sourced, source: sfn, default: "07D7R6\0\0" }
      - { offset: 0xC, size: 4, type: u32,  field: reserved, confidence: sourced, source: sfn, value: 0 }

layout:
  doc: The names follow the member records, and end the index.
  confidence: sourced
  source: sfn
  checked_when: false
  sections:
    names: { doc: "The members' names, with nothing between them." }

layoutc: 1
name: bnd3
title: BND3 binders
doc: The archive in which Dark Souls and the games before it bundle a model with its textures and other files.
root: header
byte_order: [{ when: big_endian || flags & 0x01 != 0, use: big }, { use: little }]
text: shift_jis

games:
  dark-souls: Dark Souls
  dark-souls-2: Dark Souls II
  bloodborne: Bloodborne
  dark-souls-3: Dark Souls III
  sekiro: Sekiro
  elden-ring: Elden Ring
  armored-core-6: Armored Core 6
  nightreign: Nightreign
subject: [dark-souls]

sources:
  sfn: { name: SoulsFormatsNEXT, doc: The whole layout. }

pages: [binder.md]

records:
  header:
    doc: Counts the members and says which fields their records have.
    size: 32
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic,         confidence: sourced, source: sfn, value: BND3, required: true }
      - { offset: 0x04, size: 8, type: char, field: version,       confidence: sourced, source: sfn, default: "07D7R6\0\0",
          doc: "Any text, padded with zeros. The layout does not depend on it." }
      - { offset: 0x0C, size: 1, type: u8,   field: stored flags,  confidence: sourced, source: sfn, default: 0x74,
          doc: "The [format flags](field:header.flags), usually with their bits reversed." }
      - { offset: 0x0D, size: 1, type: bool, field: big endian,    confidence: sourced, source: sfn,
          doc: "Numbers are big-endian when this is set, and also when format flag 0x01 is." }
      - { offset: 0x0E, size: 1, type: bool, field: big bit order, confidence: sourced, source: sfn,
          doc: "When clear, flag bytes are stored with their bits reversed." }
      - { offset: 0x0F, size: 1, type: u8,   field: reserved,      confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x10, size: 4, type: u32,  field: member count,  confidence: sourced, source: sfn }
      - { offset: 0x14, size: 4, type: u32,  field: headers end,   confidence: sourced, source: sfn,
          doc: Where the names end. Some binders leave it 0. }
      - { offset: 0x18, size: 4, type: u32,  field: unknown 18,    confidence: unknown, allowed: [0, 0x80000000] }
      - { offset: 0x1C, size: 4, type: u32,  field: reserved,      confidence: sourced, source: sfn, value: 0 }
    let:
      flags:
        value: if big_bit_order || stored_flags & 0x81 == 0x01 then stored_flags else reverse_bits(stored_flags)
        doc: The format flags with the bit order corrected. A stored 0x74 gives 0x2E.
        confidence: sourced
        source: sfn
      has_ids:           { value: flags & 0x02 != 0, confidence: sourced, source: sfn, doc: Each member has an ID. }
      has_names:         { value: flags & 0x0C != 0, confidence: sourced, source: sfn, doc: Each member has a name. Either bit says so. }
      has_long_offsets:  { value: flags & 0x10 != 0, confidence: sourced, source: sfn, doc: Data offsets have 64 bits. }
      has_decoded_sizes: { value: flags & 0x20 != 0, confidence: sourced, source: sfn, doc: Each member states its decoded size. }
    links:
      members: { count: member_count, of: member, doc: The files in the binder. }

  member:
    doc: One file in the binder. The header's flags decide which of the later fields it has.
    fields:
      - { offset: 0x00, size: 1, type: u8,    field: stored flags, confidence: sourced, source: sfn, default: 0x40,
          doc: "The member's [flags](field:member.flags), with their bits reversed unless the bit order is big." }
      - { offset: 0x01, size: 3, type: bytes, field: reserved,     confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x04, size: 4, type: u32,   field: stored size,  confidence: sourced, source: sfn,
          doc: The size of the data as the binder stores it. }
      - { offset: 0x08, size: 8, type: u64,   field: data offset,  confidence: sourced, source: sfn, width: if file.has_long_offsets then 64 else 32 }
      - { offset: next, size: 4, type: i32,   field: ID,           confidence: sourced, source: sfn, when: file.has_ids,
          doc: The member's ID. }
      - { offset: next, size: 4, type: u32,   field: name offset,  confidence: sourced, source: sfn, when: file.has_names }
      - { offset: next, size: 4, type: u32,   field: decoded size, confidence: sourced, source: sfn, when: file.has_decoded_sizes,
          computed: 'if is_compressed && starts_with(data, "DCX\0") then data[0x1C] << 24 | data[0x1D] << 16 | data[0x1E] << 8 | data[0x1F] else decoded_size(data)',
          doc: "The same as the stored size unless the member is compressed. For an envelope, it is the size that the envelope states." }
    let:
      flags:
        value: if file.big_bit_order then stored_flags else reverse_bits(stored_flags)
        doc: The member's flags with the bit order corrected.
        confidence: sourced
        source: sfn
      is_compressed: { value: flags & 0x01 != 0, confidence: sourced, source: sfn, doc: The binder itself compresses this member. }
    links:
      name: { at: name_offset, of: text, when: file.has_names, section: names, doc: Usually a full path on the developers' machines. }
      data:
        doc: >-
          The member's bytes, which may be an envelope or another binder. If the binder compresses the member as a DCX envelope,
          this link holds the envelope.
        at: data_offset
        size: stored_size
        of: bytes
        holds: file
        named_by: name
        codec: [{ when: 'is_compressed && !starts_with(data, "DCX\0")', use: zlib }, { use: stored }]
        decoded_size: decoded_size
        section: data
        align: if len(data) == 0 then 1 else 16

layout:
  doc: Binders usually follow this order and alignment. Another order is not a finding.
  undescribed: movable
  confidence: sourced
  source: sfn
  checked_when: "false"
  sections:
    names: { end: headers_end, doc: "The members' names, with nothing between them." }
    data:  { doc: "The members' data, each on a multiple of 16 bytes unless it is empty." }

claims:
  usual_placement:
    says: A binder has the usual order and alignment.
    holds: placed()
    rate: true
    confidence: sourced
    source: sfn
  compressed_members:
    says: A member is compressed by the binder itself.
    each: member
    holds: is_compressed
    rate: true
    confidence: sourced
    source: sfn

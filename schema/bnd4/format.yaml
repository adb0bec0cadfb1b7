layoutc: 1
name: bnd4
title: BND4 binders
doc: The archive in which the later games bundle a model with its textures, or many small files of one kind.
root: header
byte_order: [{ when: big_endian, use: big }, { use: little }]
text: [{ when: utf_16_names, use: utf16 }, { use: shift_jis }]

games:
  dark-souls: Dark Souls
  dark-souls-2: Dark Souls II
  bloodborne: Bloodborne
  dark-souls-3: Dark Souls III
  sekiro: Sekiro
  elden-ring: Elden Ring
  armored-core-6: Armored Core 6
  nightreign: Nightreign
subject: [sekiro, elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The layouts, their levels, the order of the file and the figures for whole installs." }
  sfn: { name: SoulsFormatsNEXT, doc: "The flags, and the optional fields of a member." }
published_by: wiki

pages: [binder.md, hash-table.md]

records:
  header:
    doc: Counts the members and says which fields their records have.
    size: 64
    population: { sekiro: 7859, elden-ring: 53722 }
    fields:
      - { offset: 0x00, size: 4, type: char,  field: magic,             confidence: proven, value: BND4, required: true }
      - { offset: 0x04, size: 1, type: bool,  field: unknown 04,        confidence: unknown }
      - { offset: 0x05, size: 1, type: bool,  field: unknown 05,        confidence: unknown }
      - { offset: 0x06, size: 3, type: bytes, field: reserved,          confidence: proven, value: 0 }
      - { offset: 0x09, size: 1, type: bool,  field: big endian,        confidence: sourced, source: sfn,
          doc: The byte order of every number and of UTF-16 names. }
      - { offset: 0x0A, size: 1, type: bool,  field: little bit order,  confidence: sourced, source: sfn, default: true,
          doc: "When set, flag bytes are stored with their bits reversed. In BND3 the byte has the opposite meaning." }
      - { offset: 0x0B, size: 1, type: u8,    field: reserved,          confidence: proven, value: 0 }
      - { offset: 0x0C, size: 4, type: u32,   field: member count,      confidence: proven }
      - { offset: 0x10, size: 8, type: u64,   field: header size,       confidence: proven, value: 64 }
      - { offset: 0x18, size: 8, type: char,  field: version,           confidence: sourced, source: sfn, default: "07D7R6\0\0",
          doc: "Any text, padded with zeros. The layout does not depend on it." }
      - { offset: 0x20, size: 8, type: u64,   field: member size,       confidence: proven,
          computed: "20 + (if has_decoded_sizes then 8 else 0) + (if has_long_offsets then 4 else 0) + (if has_ids then 4 else 0) + (if has_names then 4 else 0) + (if has_trailing_ids then 8 else 0)",
          doc: "The size of one member record, which follows from the flags." }
      - { offset: 0x28, size: 8, type: u64,   field: headers end,       confidence: proven,
          doc: "Where the hash table ends, or the names if there is none. The padding before the first member's data is not counted." }
      - { offset: 0x30, size: 1, type: bool,  field: UTF-16 names,      confidence: sourced, source: sfn, default: true,
          doc: Names are Shift-JIS when it is clear. }
      - { offset: 0x31, size: 1, type: u8,    field: stored flags,      confidence: sourced, source: sfn, default: 0x74,
          doc: "The [format flags](field:header.flags), usually with their bits reversed." }
      - { offset: 0x32, size: 1, type: u8,    field: extended,          confidence: sourced, source: sfn,
          holds: (extended == 4) == present(hash_table),
          doc: 4 in a binder that has a hash table. }
      - { offset: 0x33, size: 5, type: bytes, field: reserved,          confidence: proven, value: 0 }
      - { offset: 0x38, size: 8, type: u64,   field: hash table offset, confidence: sourced, source: sfn,
          doc: 0 when there is none. }
    let:
      flags:
        value: if !little_bit_order || stored_flags & 0x81 == 0x01 then stored_flags else reverse_bits(stored_flags)
        doc: The format flags with the bit order corrected. A stored 0x74 gives 0x2E.
        confidence: sourced
        source: sfn
      has_ids:           { value: flags & 0x02 != 0, confidence: sourced, source: sfn, doc: Each member has an ID. }
      has_names:         { value: flags & 0x0C != 0, confidence: sourced, source: sfn, doc: Each member has a name. Either bit says so. }
      has_long_offsets:  { value: flags & 0x10 != 0, confidence: sourced, source: sfn, doc: Data offsets have 64 bits. }
      has_decoded_sizes: { value: flags & 0x20 != 0, confidence: sourced, source: sfn, doc: Each member states its decoded size. }
      bucket_count:      { value: next_prime(member_count / 7), confidence: proven, doc: How many buckets a hash table has. }
      has_trailing_ids:  { value: flags == 0x04,     confidence: sourced, source: sfn, doc: "Each member has an ID after its name offset." }
    links:
      members:    { count: member_count, of: member, doc: The files in the binder. }
      hash_table: { at: hash_table_offset, absent: 0, of: hash_table, section: hash_table, align: 8, doc: An index of the members by name. }

  member:
    doc: One file in the binder. The header's flags decide which of the later fields it has.
    fields:
      - { offset: 0x00, size: 1, type: u8,    field: stored flags, confidence: sourced, source: sfn, default: 0x40,
          doc: "The member's [flags](field:member.flags), with their bits reversed unless the bit order is big." }
      - { offset: 0x01, size: 3, type: bytes, field: reserved,     confidence: proven, value: 0 }
      - { offset: 0x04, size: 4, type: i32,   field: unknown 04,   confidence: unknown, value: -1 }
      - { offset: 0x08, size: 8, type: u64,   field: stored size,  confidence: proven,
          doc: The size of the data as the binder stores it. }
      - { offset: 0x10, size: 8, type: u64,   field: decoded size, confidence: sourced, source: sfn, when: file.has_decoded_sizes,
          computed: 'if is_compressed && starts_with(data, "DCX\0") then data[0x1C] << 24 | data[0x1D] << 16 | data[0x1E] << 8 | data[0x1F] else decoded_size(data)',
          doc: "The same as the stored size unless the member is compressed. For an envelope, it is the size that the envelope states." }
      - { offset: next, size: 8, type: u64,   field: data offset,  confidence: proven, width: if file.has_long_offsets then 64 else 32 }
      - { offset: next, size: 4, type: i32,   field: ID,           confidence: proven, when: file.has_ids,
          doc: The member's ID. }
      - { offset: next, size: 4, type: u32,   field: name offset,  confidence: sourced, source: sfn, when: file.has_names }
      - { offset: next, size: 4, type: i32,   field: trailing ID,  confidence: sourced, source: sfn, when: file.has_trailing_ids,
          doc: "The member's ID, in a binder whose flags are exactly 0x04." }
      - { offset: next, size: 4, type: u32,   field: reserved end, confidence: sourced, source: sfn, when: file.has_trailing_ids, value: 0 }
    let:
      flags:
        value: if file.little_bit_order then reverse_bits(stored_flags) else stored_flags
        doc: The member's flags with the bit order corrected.
        confidence: sourced
        source: sfn
      name_hash: { value: "path_hash(name, 37)", confidence: proven, doc: "The hash of the member's name in lower case, with forward slashes and a leading slash." }
      bucket: { value: name_hash % file.bucket_count, confidence: proven, doc: The member's bucket in the hash table. }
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

  hash_table:
    doc: Finds a member by the hash of its name. The table depends only on the names.
    size: 16
    fields:
      - { offset: 0x00, size: 8, type: u64,   field: hashes offset, confidence: proven }
      - { offset: 0x08, size: 4, type: u32,   field: bucket count,  confidence: proven }
      - { offset: 0x0C, size: 4, type: bytes, field: record sizes,  confidence: unknown, value: [0x10, 8, 8, 0],
          doc: "The meaning is not known. The bytes match the sizes of this record, of a bucket and of a hash." }
    links:
      buckets:
        doc: Each bucket is a range of the hashes.
        count: bucket_count
        of: bucket
        computed: { over: file.members, group_by: it.bucket, groups: file.bucket_count, set: { length: count, first: first } }
      hashes:
        doc: One for each member, by bucket and then by hash.
        at: hashes_offset
        count: len(file.members)
        of: name_hash
        section: hash_table
        computed: { over: file.members, sort_by: [it.bucket, it.name_hash], set: { hash: it.name_hash, member_index: position } }

  bucket:
    doc: A range of the hash table's hashes.
    size: 8
    fields:
      - { offset: 0x0, size: 4, type: u32, field: length, confidence: proven, doc: The number of hashes in the bucket. }
      - { offset: 0x4, size: 4, type: u32, field: first,  confidence: proven, doc: The position of its first hash. }

  name_hash:
    doc: Ties the hash of a name to its member.
    size: 8
    fields:
      - { offset: 0x0, size: 4, type: u32, field: hash,         confidence: proven,
          holds: "hash == file.members[member_index].name_hash" }
      - { offset: 0x4, size: 4, type: u32, field: member index, confidence: proven, index: members }

layout:
  doc: Every binder of Sekiro and Elden Ring has this order and alignment. Tools write other orders, which are not findings.
  undescribed: movable
  confidence: proven
  checked_when: "false"
  sections:
    names:      { doc: "The members' names, with nothing between them." }
    hash_table: { end: headers_end, doc: "The hash table, if there is one, on a multiple of 8 bytes." }
    data:       { doc: "The members' data, each on a multiple of 16 bytes unless it is empty." }

claims:
  usual_placement:
    says: A binder has the usual order and alignment.
    holds: placed()
    confidence: proven
    published: { sekiro: 7859/7859, elden-ring: 53722/53722 }
  usual_member_flags:
    says: A member's stored flags are 0x40, so the binder itself compresses no member.
    doc: The wiki checked 84,074 members in Sekiro and 527,404 in Elden Ring. Those counts include split binders.
    each: member
    holds: stored_flags == 0x40
    confidence: proven
  compressed_members:
    says: A member is compressed by the binder itself.
    each: member
    holds: is_compressed
    rate: true
    confidence: observed
  buckets_hold_every_hash:
    says: The lengths of the buckets add up to the number of members.
    each: hash_table
    holds: sum(buckets, it.length) == len(hashes)
    confidence: proven

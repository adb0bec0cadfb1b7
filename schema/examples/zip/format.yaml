layoutc: 1
name: zip
title: ZIP archives
doc: Compressed files, and a directory of them that is found from the end of the archive.
root: archive
file_names: ["*.zip", "*.jar", "*.whl"]
sources:
  appnote: { name: ".ZIP File Format Specification (PKWARE, APPNOTE.TXT)", url: "https://pkware.cachefly.net/webdocs/casestudies/APPNOTE.TXT" }
  msdos: { name: "Microsoft's reference for DosDateTimeToFileTime", doc: "The bits of a date and a time, which the ZIP specification only calls the MS-DOS format." }
pages: [overview.md]

records:
  archive:
    doc: A reader starts at the end record, which ends with a comment of up to 65,535 bytes.
    links:
      end: { at: 'find_last("PK\x05\x06")', of: end_record, section: end, confidence: observed }

  end_record:
    doc: The position and size of the central directory.
    refuse:
      - { when: entry_count == 0xFFFF || directory_size == 0xFFFFFFFF || directory_offset == 0xFFFFFFFF, says: the archive needs ZIP64 }
      - { when: disk != 0 || directory_disk != 0, says: the archive is split over several files }
    fields:
      - { offset: 0,  size: 4,              type: bytes, field: signature,        confidence: observed, value: "PK\x05\x06", required: true }
      - { offset: 4,  size: 2,              type: u16,   field: disk,             confidence: sourced, source: appnote }
      - { offset: 6,  size: 2,              type: u16,   field: directory disk,   confidence: sourced, source: appnote }
      - { offset: 8,  size: 2,              type: u16,   field: entries on disk,  confidence: observed, computed: len(entries) }
      - { offset: 10, size: 2,              type: u16,   field: entry count,      confidence: observed }
      - { offset: 12, size: 4,              type: u32,   field: directory size,   confidence: observed, computed: size(entries) }
      - { offset: 16, size: 4,              type: u32,   field: directory offset, confidence: observed }
      - { offset: 20, size: 2,              type: u16,   field: comment length,   confidence: observed }
      - { offset: 22, size: comment length, type: text,  field: comment,          confidence: observed }
    links:
      entries: { at: directory_offset, count: entry_count, of: entry, section: directory }

  entry:
    doc: One file or folder in the central directory.
    refuse:
      - { when: flags.encrypted, says: this member is encrypted }
      - { when: compressed_size == 0xFFFFFFFF || size == 0xFFFFFFFF || header_offset == 0xFFFFFFFF, says: this member needs ZIP64 }
    fields:
      - { offset: 0,    size: 4,              type: bytes, field: signature,           confidence: observed, value: "PK\x01\x02", required: true }
      - { offset: 4,    size: 1,              type: u8,    field: version made by,     confidence: observed, default: 20, doc: "The version of the specification, with 20 for 2.0." }
      - { offset: 5,    size: 1,              type: u8,    field: host,                confidence: observed, doc: "The system that the external attributes are for: 0 is MS-DOS, and 3 is Unix." }
      - { offset: 6,    size: 2,              type: u16,   field: version needed,      confidence: observed, default: 20 }
      - { offset: 8,    size: 2,              type: u16,   field: flags,               confidence: observed, enum: flags }
      - { offset: 10,   size: 2,              type: u16,   field: method,              confidence: observed, enum: method, allowed: [stored, deflate], required: true }
      - { offset: 12,   size: 2,              type: u16,   field: time,                confidence: observed, enum: time }
      - { offset: 14,   size: 2,              type: u16,   field: date,                confidence: observed, enum: date, default: 0x21 }
      - { offset: 16,   size: 4,              type: u32,   field: CRC,                 confidence: observed, computed: crc32(data) }
      - { offset: 20,   size: 4,              type: u32,   field: compressed size,     confidence: observed }
      - { offset: 24,   size: 4,              type: u32,   field: size,                confidence: observed }
      - { offset: 28,   size: 2,              type: u16,   field: name length,         confidence: observed }
      - { offset: 30,   size: 2,              type: u16,   field: extra length,        confidence: observed }
      - { offset: 32,   size: 2,              type: u16,   field: comment length,      confidence: observed }
      - { offset: 34,   size: 2,              type: u16,   field: disk,                confidence: observed, value: 0 }
      - { offset: 36,   size: 2,              type: u16,   field: internal attributes, confidence: sourced, source: appnote, doc: The lowest bit marks a text file. }
      - { offset: 38,   size: 4,              type: u32,   field: external attributes, confidence: observed }
      - { offset: 42,   size: 4,              type: u32,   field: header offset,       confidence: observed }
      - { offset: 46,   size: name length,    type: text,  field: name,                confidence: observed, doc: A relative path with forward slashes. A folder's name ends with a slash. }
      - { offset: next, size: extra length,   type: bytes, field: extra,               confidence: observed }
      - { offset: next, size: comment length, type: text,  field: comment,             confidence: observed }
    links:
      header: { at: header_offset, of: local_header, section: members }
      data:
        after: header
        size: compressed_size
        of: bytes
        codec: [{ when: method == method::deflate, use: deflate }, { use: stored }]
        decoded_size: size
        holds: file
        named_by: name
        section: members
      descriptor: { after: data, when: flags.has_descriptor, of: descriptor, section: members, confidence: observed }

  local_header:
    doc: A copy of most of the entry, in front of the data. With a descriptor, its CRC and sizes may be zero.
    fields:
      - { offset: 0,    size: 4,            type: bytes, field: signature,       confidence: observed, value: "PK\x03\x04", required: true }
      - { offset: 4,    size: 2,            type: u16,   field: version needed,  confidence: observed, computed: parent.version_needed }
      - { offset: 6,    size: 2,            type: u16,   field: flags,           confidence: observed, computed: parent.flags }
      - { offset: 8,    size: 2,            type: u16,   field: method,          confidence: observed, computed: parent.method }
      - { offset: 10,   size: 2,            type: u16,   field: time,            confidence: observed, computed: parent.time }
      - { offset: 12,   size: 2,            type: u16,   field: date,            confidence: observed, computed: parent.date }
      - { offset: 14,   size: 4,            type: u32,   field: CRC,             confidence: observed, computed: crc32(parent.data),         checked_when: "!parent.flags.has_descriptor" }
      - { offset: 18,   size: 4,            type: u32,   field: compressed size, confidence: observed, computed: len(parent.data),           checked_when: "!parent.flags.has_descriptor" }
      - { offset: 22,   size: 4,            type: u32,   field: size,            confidence: observed, computed: decoded_size(parent.data), checked_when: "!parent.flags.has_descriptor" }
      - { offset: 26,   size: 2,            type: u16,   field: name length,     confidence: observed }
      - { offset: 28,   size: 2,            type: u16,   field: extra length,    confidence: observed }
      - { offset: 30,   size: name length,  type: text,  field: name,            confidence: observed, computed: parent.name }
      - { offset: next, size: extra length, type: bytes, field: extra,           confidence: observed, doc: It often differs from the entry's extra field. }

  descriptor:
    doc: A writer that cannot seek back to the local header puts the CRC and the sizes here.
    fields:
      - { offset: 0,  size: 4, type: bytes, field: signature,       confidence: observed, value: "PK\x07\x08", required: true }
      - { offset: 4,  size: 4, type: u32,   field: CRC,             confidence: observed, computed: crc32(parent.data) }
      - { offset: 8,  size: 4, type: u32,   field: compressed size, confidence: observed, computed: len(parent.data) }
      - { offset: 12, size: 4, type: u32,   field: size,            confidence: observed, computed: decoded_size(parent.data) }

layout:
  doc: The members may be in any order. An edit that changes a size puts them in the order of the directory.
  checked_when: false
  confidence: observed
  sections: { members: {}, directory: {}, end: {} }

enums:
  method:
    type: u16
    values:
      - { value: 0, name: stored,  confidence: observed }
      - { value: 8, name: deflate, confidence: observed }

bits:
  flags:
    type: u16
    values:
      - { mask: 0x0001, name: encrypted,      confidence: sourced, source: appnote }
      - { mask: 0x0006, name: effort,         confidence: sourced, source: appnote, doc: "For deflate, 0 is normal, 1 maximum, 2 fast and 3 super fast." }
      - { mask: 0x0008, name: has descriptor, confidence: observed }
      - { mask: 0x0800, name: UTF-8,          confidence: sourced, source: appnote, doc: "The name and the comment are UTF-8, and not code page 437." }
  time:
    type: u16
    values:
      - { mask: 0x001F, name: double seconds, confidence: sourced, source: msdos, doc: The second divided by 2. }
      - { mask: 0x07E0, name: minute,         confidence: sourced, source: msdos }
      - { mask: 0xF800, name: hour,           confidence: sourced, source: msdos }
  date:
    type: u16
    values:
      - { mask: 0x001F, name: day,   confidence: sourced, source: msdos }
      - { mask: 0x01E0, name: month, confidence: sourced, source: msdos }
      - { mask: 0xFE00, name: year,  confidence: sourced, source: msdos, doc: The year minus 1980. }

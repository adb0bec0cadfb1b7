layoutc: 1
name: dcx
title: DCX envelopes
doc: FromSoftware's compression envelope, which wraps one file of any format.
root: header
byte_order: big
version: version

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
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The header's layout and its levels." }
published_by: wiki

pages: [envelope.md]

records:
  header:
    doc: Names the codec and gives the size of the content before and after compression.
    size: 76
    fields:
      - { offset: 0x00, size: 4, type: char,  field: magic,            confidence: proven, value: "DCX\0", required: true }
      - { offset: 0x04, size: 4, type: u32,   field: version,          confidence: sourced, source: wiki, allowed: [0x11000, 0x10000],
          doc: Both values have this same layout. }
      - { offset: 0x08, size: 4, type: u32,   field: sizes offset,     confidence: inferred, value: 0x18,
          doc: "Where the `DCS` tag is." }
      - { offset: 0x0C, size: 4, type: u32,   field: settings offset,  confidence: inferred, value: 0x24,
          doc: "Where the `DCP` tag is." }
      - { offset: 0x10, size: 4, type: u32,   field: unknown 10,       confidence: unknown, allowed: [0x44, 0x24],
          doc: "0x44 is also where the `DCA` tag is." }
      - { offset: 0x14, size: 4, type: u32,   field: unknown 14,       confidence: unknown, allowed: [0x4C, 0x2C],
          doc: "0x2C when the word before is 0x24, and otherwise 0x4C. The payload starts at 0x4C in both cases." }
      - { offset: 0x18, size: 4, type: char,  field: sizes tag,        confidence: proven, value: "DCS\0", required: true }
      - { offset: 0x1C, size: 4, type: u32,   field: decoded size,     confidence: proven,
          doc: The size of the file inside. }
      - { offset: 0x20, size: 4, type: u32,   field: payload size,     confidence: proven,
          doc: "The size of the compressed stream, without the zeros that may follow it." }
      - { offset: 0x24, size: 4, type: char,  field: settings tag,     confidence: proven, value: "DCP\0", required: true }
      - { offset: 0x28, size: 4, type: char,  field: codec,            confidence: proven, allowed: [DFLT, ZSTD, KRAK], required: true,
          doc: "`DFLT` is a zlib stream, `ZSTD` a single Zstandard frame and `KRAK` Oodle Kraken." }
      - { offset: 0x2C, size: 4, type: u32,   field: settings size,    confidence: inferred, value: 0x20,
          doc: "The distance from the `DCP` tag to the `DCA` tag." }
      - { offset: 0x30, size: 1, type: u8,    field: level,            confidence: sourced, source: wiki, default: 9,
          doc: The compression level. Decoding does not need it. }
      - { offset: 0x31, size: 7, type: bytes, field: reserved,         confidence: proven, value: 0 }
      - { offset: 0x38, size: 1, type: u8,    field: unknown 38,       confidence: unknown, allowed: [0, 15] }
      - { offset: 0x39, size: 7, type: bytes, field: reserved,         confidence: proven, value: 0 }
      - { offset: 0x40, size: 4, type: u32,   field: unknown 40,       confidence: unknown, allowed: [0x10100] }
      - { offset: 0x44, size: 4, type: char,  field: payload tag,      confidence: proven, value: "DCA\0", required: true }
      - { offset: 0x48, size: 4, type: u32,   field: payload tag size, confidence: sourced, source: wiki, value: 8,
          doc: "The size of the `DCA` tag and of this word." }
    refuse:
      - { when: 'codec == "EDGE"', says: "this is an EDGE envelope, which the format `dcx-edge` describes", other_format: true }
    links:
      payload:
        doc: The file inside. Kraken can only be decoded, so a changed Kraken payload is written as `DFLT`.
        size: payload_size
        of: bytes
        holds: file
        codec: [{ when: 'codec == "KRAK"', use: kraken }, { when: 'codec == "ZSTD"', use: zstd }, { use: zlib }]
        level: level
        decoded_size: decoded_size
        rewrite: { use: zlib, set: { codec: DFLT, version: 0x11000, unknown_10: 0x44, unknown_14: 0x4C, level: 9, unknown_38: 0 } }

layout:
  doc: The payload comes directly after the header. Some files then have zeros up to a multiple of 16 bytes.
  undescribed: movable
  confidence: observed
  optional_tail: 16

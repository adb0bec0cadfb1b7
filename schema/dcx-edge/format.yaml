layoutc: 1
name: dcx-edge
title: DCX envelopes with EDGE
doc: The variant of the DCX envelope in which a file is compressed in chunks.
root: header
byte_order: big

games: { demons-souls: Demon's Souls }

sources:
  sfn: { name: SoulsFormatsNEXT, doc: The whole layout. }

pages: [envelope.md]

records:
  header:
    doc: "The blocks of a DCX header. The `DCA` block also holds the table of chunks."
    fields:
      - { offset: 0x00, size: 4, type: char,  field: magic,            confidence: sourced, source: sfn, value: "DCX\0", required: true }
      - { offset: 0x04, size: 4, type: u32,   field: version,          confidence: sourced, source: sfn, value: 0x10000 }
      - { offset: 0x08, size: 4, type: u32,   field: sizes offset,     confidence: inferred, value: 0x18, doc: "Where the `DCS` tag is." }
      - { offset: 0x0C, size: 4, type: u32,   field: settings offset,  confidence: inferred, value: 0x24, doc: "Where the `DCP` tag is." }
      - { offset: 0x10, size: 4, type: u32,   field: unknown 10,       confidence: unknown, value: 0x24 }
      - { offset: 0x14, size: 4, type: u32,   field: unknown 14,       confidence: unknown, computed: 0x50 + 16 * chunks_needed }
      - { offset: 0x18, size: 4, type: char,  field: sizes tag,        confidence: sourced, source: sfn, value: "DCS\0", required: true }
      - { offset: 0x1C, size: 4, type: u32,   field: decoded size,     confidence: sourced, source: sfn, doc: The size of the file inside. }
      - { offset: 0x20, size: 4, type: u32,   field: payload size,     confidence: observed, computed: size(payload) - 16 * chunks_needed,
          doc: "The size of all the chunks, with the zeros after each and without their table." }
      - { offset: 0x24, size: 4, type: char,  field: settings tag,     confidence: sourced, source: sfn, value: "DCP\0", required: true }
      - { offset: 0x28, size: 4, type: char,  field: codec,            confidence: sourced, source: sfn, value: EDGE, required: true }
      - { offset: 0x2C, size: 4, type: u32,   field: settings size,    confidence: inferred, value: 0x20 }
      - { offset: 0x30, size: 1, type: u8,    field: level,            confidence: inferred, default: 9, doc: The compression level. }
      - { offset: 0x31, size: 3, type: bytes, field: reserved,         confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x34, size: 4, type: u32,   field: unknown 34,       confidence: unknown, value: 0x10000 }
      - { offset: 0x38, size: 8, type: bytes, field: reserved,         confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x40, size: 4, type: u32,   field: unknown 40,       confidence: unknown, value: 0x100100 }
      - { offset: 0x44, size: 4, type: char,  field: payload tag,      confidence: sourced, source: sfn, value: "DCA\0", required: true }
      - { offset: 0x48, size: 4, type: u32,   field: payload tag size, confidence: sourced, source: sfn, computed: 0x2C + 16 * chunks_needed,
          doc: "The distance from the `DCA` tag to the first chunk." }
      - { offset: 0x4C, size: 4, type: char,  field: table tag,        confidence: sourced, source: sfn, value: EgdT, required: true }
      - { offset: 0x50, size: 4, type: u32,   field: unknown 50,       confidence: unknown, value: 0x10100 }
      - { offset: 0x54, size: 4, type: u32,   field: records offset,   confidence: inferred, value: 0x24, doc: "It counts from the `EgdT` tag." }
      - { offset: 0x58, size: 4, type: u32,   field: unknown 58,       confidence: unknown, value: 0x10,
          doc: "16 is both the size of a record and the alignment of a chunk." }
      - { offset: 0x5C, size: 4, type: u32,   field: chunk size,       confidence: inferred, value: 0x10000, required: true,
          doc: The decoded size of every chunk but the last. }
      - { offset: 0x60, size: 4, type: u32,   field: last chunk size,  confidence: sourced, source: sfn,
          computed: "decoded_size(payload) - 0x10000 * max(chunks_needed - 1, 0)", doc: The decoded size of the last chunk. }
      - { offset: 0x64, size: 4, type: u32,   field: table size,       confidence: sourced, source: sfn, computed: 0x24 + 16 * chunks_needed,
          doc: "The distance from the `EgdT` tag to the first chunk." }
      - { offset: 0x68, size: 4, type: u32,   field: chunk count,      confidence: sourced, source: sfn, computed: chunks_needed }
      - { offset: 0x6C, size: 4, type: u32,   field: unknown 6C,       confidence: unknown, value: 0x100000 }
    let:
      chunks_needed: { value: "align(decoded_size(payload), 0x10000) / 0x10000", confidence: sourced, source: sfn, doc: How many chunks the content takes. }
    refuse:
      - { when: 'codec != "EDGE"', says: this is a DCX envelope with one stream, other_format: true }
    links:
      payload:
        doc: The file inside. It is stored as the records of all the chunks, and then the chunks.
        size: payload_size + 16 * chunk_count
        of: bytes
        holds: file
        codec: deflate
        level: level
        decoded_size: decoded_size
        chunks: { of: chunk, size: 0x10000, align: 16, offset: offset, stored_size: stored_size, is_compressed: compressed }

  chunk:
    doc: The position and size of one chunk.
    size: 16
    fields:
      - { offset: 0x0, size: 4, type: u32, field: reserved,    confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x4, size: 4, type: u32, field: offset,      confidence: sourced, source: sfn, doc: It counts from the end of the table. }
      - { offset: 0x8, size: 4, type: u32, field: stored size, confidence: sourced, source: sfn, doc: It leaves out the zeros that follow the chunk. }
      - { offset: 0xC, size: 4, type: u32, field: compressed,  confidence: sourced, source: sfn, doc: "1 for raw deflate, and 0 for a chunk that is stored as it is." }

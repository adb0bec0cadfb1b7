layoutc: 1
name: dcp
title: DCP envelopes
doc: The compression envelope that came before DCX, which wraps one file of any format.
root: envelope
byte_order: big

games: { demons-souls: Demon's Souls }

sources:
  sfn: { name: SoulsFormatsNEXT, doc: The whole layout. }

pages: [envelope.md]

records:
  envelope:
    doc: Three tagged blocks. The second holds the file, and the third is empty.
    fields:
      - { offset: 0x00, size: 4,            type: char,  field: magic,         confidence: sourced, source: sfn, value: "DCP\0", required: true }
      - { offset: 0x04, size: 4,            type: char,  field: codec,         confidence: sourced, source: sfn, value: DFLT, required: true,
          doc: The payload is a zlib stream. }
      - { offset: 0x08, size: 4,            type: u32,   field: settings size, confidence: inferred, value: 0x20, doc: "Where the `DCS` tag is." }
      - { offset: 0x0C, size: 1,            type: u8,    field: level,         confidence: inferred, default: 9,
          doc: The compression level. Decoding does not need it. }
      - { offset: 0x0D, size: 15,           type: bytes, field: reserved,      confidence: sourced, source: sfn, value: 0 }
      - { offset: 0x1C, size: 4,            type: u32,   field: unknown 1C,    confidence: unknown, value: 0x10100 }
      - { offset: 0x20, size: 4,            type: char,  field: sizes tag,     confidence: sourced, source: sfn, value: "DCS\0", required: true }
      - { offset: 0x24, size: 4,            type: u32,   field: decoded size,  confidence: sourced, source: sfn, doc: The size of the file inside. }
      - { offset: 0x28, size: 4,            type: u32,   field: payload size,  confidence: sourced, source: sfn }
      - { offset: 0x2C, size: payload size, type: bytes, field: payload,       confidence: sourced, source: sfn,
          codec: zlib, decoded_size: decoded_size, holds: file, doc: The file inside. }
      - { offset: next, size: 4,            type: char,  field: end tag,       confidence: sourced, source: sfn, value: "DCA\0" }
      - { offset: next, size: 4,            type: u32,   field: end tag size,  confidence: sourced, source: sfn, value: 8 }

layoutc: 1
name: png
title: PNG images
doc: A run of chunks, each with a CRC-32.
root: image
byte_order: big
pages: [overview.md]

records:
  image:
    doc: The signature, and chunks up to `IEND`.
    fields:
      - { offset: 0x00, size: 8,      type: bytes,     field: signature, confidence: observed, value: "\x89PNG\r\n\x1A\n", required: true }
      - { offset: 0x08, size: varies, type: "chunk[]", field: chunks,    confidence: observed, until: it.tag == "IEND" }

  chunk:
    doc: A tagged run of bytes, and its checksum.
    fields:
      - { offset: 0x00, size: 4, type: u32,  field: length, confidence: observed }
      - { offset: 0x04, size: 4, type: char, field: tag,    confidence: observed }
      - offset: 0x08
        size: length
        type: union
        field: body
        confidence: observed
        doc: The pixels are one zlib stream that is cut into `IDAT` chunks, which stay raw bytes.
        on: tag
        cases:
          header:     { is: IHDR, of: header }
          palette:    { is: PLTE, of: "u8[3]", size: rest, doc: "The red, green and blue of each colour." }
          gamma:      { is: gAMA, of: u32, doc: "Times 100,000." }
          resolution: { is: pHYs, of: resolution }
          time:       { is: tIME, of: time }
          note:       { is: tEXt, of: note }
      - { offset: next, size: 4, type: u32,  field: CRC,    confidence: observed, computed: "crc32(start(tag), end(body))" }

  header:
    doc: The size of the image, and how its pixels are stored.
    fields:
      - { offset: 0x00, size: 4, type: u32,  field: width,       confidence: observed, holds: width > 0 }
      - { offset: 0x04, size: 4, type: u32,  field: height,      confidence: observed, holds: height > 0 }
      - { offset: 0x08, size: 1, type: u8,   field: bit depth,   confidence: observed, allowed: [8, 1, 2, 4, 16] }
      - { offset: 0x09, size: 1, type: u8,   field: colour type, confidence: observed, enum: colour_type }
      - { offset: 0x0A, size: 1, type: u8,   field: compression, confidence: observed, value: 0 }
      - { offset: 0x0B, size: 1, type: u8,   field: filtering,   confidence: observed, value: 0 }
      - { offset: 0x0C, size: 1, type: bool, field: interlaced,  confidence: observed }

  resolution:
    doc: Pixels for each unit of length.
    fields:
      - { offset: 0x00, size: 4, type: u32,  field: across,    confidence: observed }
      - { offset: 0x04, size: 4, type: u32,  field: down,      confidence: observed }
      - { offset: 0x08, size: 1, type: bool, field: in metres, confidence: observed, doc: "If it is clear, the two numbers give only the aspect ratio." }

  time:
    doc: When the image was last changed, in UTC.
    fields:
      - { offset: 0x00, size: 2, type: u16, field: year,   confidence: inferred }
      - { offset: 0x02, size: 1, type: u8,  field: month,  confidence: inferred, holds: month >= 1 && month <= 12 }
      - { offset: 0x03, size: 1, type: u8,  field: day,    confidence: inferred }
      - { offset: 0x04, size: 1, type: u8,  field: hour,   confidence: inferred }
      - { offset: 0x05, size: 1, type: u8,  field: minute, confidence: inferred }
      - { offset: 0x06, size: 1, type: u8,  field: second, confidence: inferred }

  note:
    doc: A keyword and its text. Both are Latin-1.
    fields:
      - { offset: 0x00, size: varies, type: text, field: keyword, confidence: observed, encoding: latin1 }
      - { offset: next, size: rest,   type: text, field: text,    confidence: observed, encoding: latin1 }

enums:
  colour_type:
    type: u8
    values:
      - { value: 0, name: grey,       confidence: inferred }
      - { value: 2, name: RGB,        confidence: inferred }
      - { value: 3, name: indexed,    confidence: observed }
      - { value: 4, name: grey alpha, confidence: observed }
      - { value: 6, name: RGBA,       confidence: observed }

claims:
  header_comes_first:
    says: The first chunk is the header.
    holds: present(chunks[0].body.header)
    confidence: observed
  indexed_has_palette:
    says: An indexed image has a palette.
    when: chunks[0].body.header.colour_type == colour_type::indexed
    holds: any(chunks, present(it.body.palette))
    confidence: observed

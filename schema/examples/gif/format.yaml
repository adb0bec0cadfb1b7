layoutc: 1
name: gif
title: GIF images
doc: A screen, and a run of images and extensions that are drawn on it.
root: stream
bit_order: high_first
text: latin1
sources:
  gif89a: { name: "Graphics Interchange Format, version 89a (CompuServe, 1990)", url: "https://www.w3.org/Graphics/GIF/spec-gif89a.txt" }
pages: [overview.md]

records:
  stream:
    doc: The header, the logical screen descriptor, and blocks up to the trailer.
    fields:
      - { offset: 0,    size: 3,      type: char, field: signature,         confidence: observed, value: GIF, required: true }
      - { offset: 3,    size: 3,      type: char, field: version,           confidence: observed, allowed: [89a, 87a] }
      - { offset: 6,    size: 2,      type: u16,  field: width,             confidence: observed }
      - { offset: 8,    size: 2,      type: u16,  field: height,            confidence: observed }
      - { offset: 10,   size: 1 bit,  type: bool, field: has colours,       confidence: observed }
      - { offset: next, size: 3 bits, type: u8,   field: colour resolution, confidence: sourced, source: gif89a, doc: "The bits of each primary colour in the original image, minus one." }
      - { offset: next, size: 1 bit,  type: bool, field: is sorted,         confidence: sourced, source: gif89a, doc: The most important colours come first. }
      - { offset: next, size: 3 bits, type: u8,   field: table size,        confidence: observed, doc: "The colour table has 2^(n + 1) entries." }
      - { offset: 11,   size: 1,      type: u8,   field: background,        confidence: sourced, source: gif89a, doc: An index into the colour table. Ignore it if there is no table. }
      - { offset: 12,   size: 1,      type: u8,   field: aspect ratio,      confidence: sourced, source: gif89a, doc: "Unless it is 0, a pixel is (n + 15) / 64 times as wide as it is high." }
      - { offset: 13,   size: varies, type: "colour[2 << table size]", field: colours, confidence: observed, when: has_colours }
      - { offset: next, size: varies, type: "block[]", field: blocks, confidence: observed, until: it.introducer == introducer::trailer }

  colour:
    doc: An entry of a colour table.
    fields:
      - { offset: 0, size: 1, type: u8, field: red,   confidence: observed }
      - { offset: 1, size: 1, type: u8, field: green, confidence: observed }
      - { offset: 2, size: 1, type: u8, field: blue,  confidence: observed }

  block:
    doc: An image, an extension or the trailer.
    fields:
      - { offset: 0, size: 1,      type: u8,        field: introducer, confidence: observed, enum: introducer, allowed: [trailer, image, extension], required: true }
      - offset: 1
        size: varies
        type: union
        field: body
        confidence: observed
        when: introducer != introducer::trailer
        on: introducer
        cases:
          image:     { is: image,     of: image }
          extension: { is: extension, of: extension }

  image:
    doc: A rectangle of pixels on the screen.
    fields:
      - { offset: 0,    size: 2,      type: u16,  field: left,          confidence: observed }
      - { offset: 2,    size: 2,      type: u16,  field: top,           confidence: observed }
      - { offset: 4,    size: 2,      type: u16,  field: width,         confidence: observed }
      - { offset: 6,    size: 2,      type: u16,  field: height,        confidence: observed }
      - { offset: 8,    size: 1 bit,  type: bool, field: has colours,   confidence: observed, doc: An image with no colour table uses the global one. }
      - { offset: next, size: 1 bit,  type: bool, field: is interlaced, confidence: observed }
      - { offset: next, size: 1 bit,  type: bool, field: is sorted,     confidence: sourced, source: gif89a }
      - { offset: next, size: 2 bits, type: u8,   field: reserved,      confidence: observed, value: 0 }
      - { offset: next, size: 3 bits, type: u8,   field: table size,    confidence: observed }
      - { offset: 9,    size: varies, type: "colour[2 << table size]", field: colours, confidence: observed, when: has_colours }
      - { offset: next, size: 1,      type: u8,   field: code size,     confidence: observed, doc: The LZW minimum code size. The first codes are one bit longer. }
      - { offset: next, size: varies, type: "sub_block[]", field: pixels, confidence: observed, until: len(it.data) == 0, doc: One LZW stream. }

  extension:
    doc: A block with other data than an image. It consists of sub-blocks, so a reader can skip an extension that it does not know.
    fields:
      - { offset: 0, size: 1, type: u8, field: label, confidence: observed, enum: label }
      - offset: 1
        size: varies
        type: union
        field: content
        confidence: observed
        on: label
        cases:
          control: { is: graphic_control, of: graphic_control }
          data:    { of: sub_block, until: len(it.data) == 0 }

  graphic_control:
    doc: How the next image or plain text is shown.
    fields:
      - { offset: 0,    size: 1,      type: u8,   field: size,              confidence: observed, value: 4, required: true }
      - { offset: 1,    size: 3 bits, type: u8,   field: reserved,          confidence: observed, value: 0 }
      - { offset: next, size: 3 bits, type: u8,   field: disposal,          confidence: sourced, source: gif89a, enum: disposal }
      - { offset: next, size: 1 bit,  type: bool, field: waits for input,   confidence: sourced, source: gif89a }
      - { offset: next, size: 1 bit,  type: bool, field: has transparency,  confidence: observed }
      - { offset: 2,    size: 2,      type: u16,  field: delay,             confidence: observed, doc: In hundredths of a second. }
      - { offset: 4,    size: 1,      type: u8,   field: transparent index, confidence: observed }
      - { offset: 5,    size: 1,      type: u8,   field: terminator,        confidence: observed, value: 0, required: true }

  sub_block:
    doc: Up to 255 bytes of longer data. An empty sub-block ends the data.
    fields:
      - { offset: 0, size: 1,    type: u8,    field: size, confidence: observed }
      - { offset: 1, size: size, type: bytes, field: data, confidence: observed }

enums:
  introducer:
    type: u8
    values:
      - { value: 0x21, name: extension, confidence: observed }
      - { value: 0x2C, name: image,     confidence: observed }
      - { value: 0x3B, name: trailer,   confidence: observed }
  label:
    type: u8
    values:
      - { value: 0x01, name: plain text,      confidence: sourced, source: gif89a }
      - { value: 0xF9, name: graphic control, confidence: observed }
      - { value: 0xFE, name: comment,         confidence: observed }
      - { value: 0xFF, name: application,     confidence: observed }
  disposal:
    type: u8
    values:
      - { value: 0, name: unspecified,        confidence: sourced, source: gif89a }
      - { value: 1, name: keep,               confidence: sourced, source: gif89a }
      - { value: 2, name: restore background, confidence: sourced, source: gif89a }
      - { value: 3, name: restore previous,   confidence: sourced, source: gif89a }

claims:
  images_fit_the_screen:
    says: Every image lies within the screen.
    each: image
    holds: left + width <= file.width && top + height <= file.height
    confidence: observed

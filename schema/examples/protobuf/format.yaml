layoutc: 1
name: protobuf
title: Protocol Buffers
doc: The wire format of any message, read without its `.proto` file.
root: top_message
sources:
  encoding: { name: "Protocol Buffers: Encoding", url: "https://protobuf.dev/programming-guides/encoding/" }
pages: [overview.md]

records:
  top_message:
    doc: The message that fills the file.
    fields:
      - { offset: 0, size: rest, type: "field[]", field: fields, confidence: observed }

  field:
    doc: A number and a value. The wire type says how long the value is, but not what it means.
    let:
      number: tag >> 3
      wire_type: tag & 7
      ends_group: wire_type == 4
    fields:
      - { offset: 0, size: 5, type: uleb128, field: tag, confidence: observed, default: 8, doc: "The field's number times 8, plus its wire type." }
      - offset: next
        size: varies
        type: union
        field: value
        confidence: observed
        when: "!ends_group"
        on: wire_type
        cases:
          varint:    { is: 0, of: varint }
          fixed64:   { is: 1, of: u64, doc: An integer or the bits of a double. }
          delimited: { is: 2, of: delimited }
          group:     { is: 3, of: field, until: it.ends_group, doc: The last field is the tag that ends the group. }
          fixed32:   { is: 5, of: u32, doc: An integer or the bits of a float. }

  varint:
    doc: An integer, a boolean or the value of an enum.
    fields:
      - { offset: 0, size: varies, type: uleb128, field: number, confidence: observed }

  delimited:
    doc: A message, a string, bytes or packed numbers. Content that does not parse as a message stays raw bytes.
    fields:
      - { offset: 0,    size: 5,      type: uleb128, field: length,  confidence: observed }
      - { offset: next, size: length, type: union,   field: content, confidence: observed, cases: { message: { of: field, size: rest } } }

# yaml-language-server: $schema=../layoutc.schema.json
layoutc: 1
name: "@NAME@"
title: "@NAME@ files"
root: header
byte_order: little
pages: [overview.md]

# This reads any file of 16 bytes or more, and writes it back unchanged. Look at one with `layoutc inspect FILE`,
# and add a row for each field that you work out. Once the magic is known, give it `value: "…", required: true`.
records:
  header:
    doc: The start of the file.
    size: 16
    partial: true
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic, confidence: inferred }
    links:
      body: { size: rest, of: bytes, confidence: unknown, doc: All that is not described yet. }

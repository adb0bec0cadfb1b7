# An expression decodes UTF-16 in the file's byte order.
layoutc: 1
name: wide-strings
root: head
byte_order: big
records:
  head:
    fields:
      - { offset: 0, size: 2, type: bytes, field: unit, confidence: observed, holds: 'text(unit, utf16) == "A"' }

# Terminators and padding behind text, bytes and records.
layoutc: 1
name: tails
root: head
records:
  head:
    fields:
      - { offset: 0,    size: varies, type: text,  field: line,  confidence: observed, terminator: "\n", terminator_is: included }
      - { offset: next, size: varies, type: "key[1]", field: keys, confidence: observed }
      - { offset: next, size: 1,      type: u8,    field: sign,  confidence: observed }
      - { offset: next, size: 4,      type: bytes, field: code,  confidence: observed, terminator: ";", pad_with: 0x2E }
      - { offset: next, size: varies, type: pair,  field: pair,  confidence: observed, terminator: [0xFF, 0xFF] }
      - { offset: next, size: varies, type: text,  field: last,  confidence: observed, terminator: ",", terminator_is: optional, encoding: cp437 }
  key:
    fields:
      - { offset: 0, size: varies, type: bytes, field: name, confidence: observed, terminator: "=", terminator_is: unconsumed }
  pair:
    fields:
      - { offset: 0, size: 1,    type: u8,    field: tag,  confidence: observed }
      - { offset: 1, size: rest, type: bytes, field: body, confidence: observed }

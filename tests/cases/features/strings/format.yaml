# Expressions over text, bytes and the cases of a union.
layoutc: 1
name: strings
root: head
records:
  head:
    let:
      digits: slice(stated, 0, 2)
      title: text(tag, utf8) + "-" + text(len(body)) + reversed(digits)
      top: greatest(tag, it)
      first_name: least(names, it.name)
      chosen: if len(body) > 1 then names[0] else names[1]
    fields:
      - { offset: 0,    size: 2,              type: bytes, field: tag,    confidence: observed, holds: tag < bytes("zz") }
      - { offset: 2,    size: 3,              type: text,  field: stated, confidence: observed }
      - { offset: 5,    size: "int(digits, 8)", type: bytes, field: body, confidence: observed }
      - { offset: next, size: varies,         type: "entry[2]", field: names, confidence: observed }
      - offset: next
        size: varies
        type: union
        field: shape
        confidence: observed
        cases:
          named: { when: top == 0x62, of: entry }
          plain: { of: u8 }
      - { offset: next, size: if present(shape.named) then len(shape.named.name) else 0, type: bytes, field: marks, confidence: observed }
      - { offset: next, size: 1, type: u8, field: check, confidence: observed, holds: title == "ab-220" && first_name == "x" && chosen.name == "y" }
  entry:
    fields:
      - { offset: 0, size: varies, type: text, field: name, confidence: observed }

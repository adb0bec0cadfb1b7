# Rows of varying size, whose counts and sizes the writer derives.
layoutc: 1
name: rows
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,                 type: u8,                   field: name length, confidence: observed }
      - { offset: next, size: name length,       type: text,                 field: name,        confidence: observed }
      - { offset: next, size: 1,                 type: u8,                   field: half size,   confidence: observed }
      - { offset: next, size: half size * 2 + 2, type: "u16[]",              field: words,       confidence: observed }
      - { offset: next, size: 1,                 type: u8,                   field: point count, confidence: observed }
      - { offset: next, size: varies,            type: "point[point count]", field: points,      confidence: observed }
      - { offset: next, size: 1,                 type: padding,              field: gap,         confidence: observed }
      - { offset: next, size: 1,                 type: u8,                   field: box size,    confidence: observed }
      - { offset: next, size: box size,          type: box,                  field: box,         confidence: observed }
      - { offset: next, size: rest,              type: bytes,                field: tail,        confidence: observed }
  point:
    fields:
      - { offset: 0, size: 1, type: i8, field: x, confidence: observed }
  box:
    fields:
      - { offset: 0, size: rest, type: text, field: label, confidence: observed }

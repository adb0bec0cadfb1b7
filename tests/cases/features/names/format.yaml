layoutc: 1
name: names
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: shape,   confidence: proven, enum: shape }
      - { offset: 1, size: 1, type: u8, field: options, confidence: proven, enum: options }
    let:
      is_raised_line: shape == shape::line && options.layer > 0 && !options.closed
enums:
  shape:
    type: u8
    values:
      - { value: 0, name: Point, confidence: proven, with: { corners: 1 } }
      - { value: 1, name: Line,  confidence: inferred, with: { corners: 2 } }
bits:
  options:
    type: u8
    values:
      - { mask: 0x01, name: closed, confidence: observed }
      - { mask: 0x0E, name: layer,  confidence: inferred }
constants:
  grid: { value: 16, confidence: observed }
tables:
  pens:
    columns: { name: text, width: float, inks: texts }
    rows:
      - { name: fine, width: 0.5, inks: [red, blue], confidence: observed }

- file: "02 'hi'  01 0100 0200  02 FF 01  00  01 'b'  EE"
  model: { name: hi, words: [1, 2], points: [{ x: -1 }, { x: 1 }], box_: { label: b }, tail: [0xEE] }
  edits:
    - { set: { /name: abc, /words: [7], /points: [], /box_/label: xy }, file: "03 'abc'  00 0700  00  00  02 'xy'  EE" }
    - { set: { /words: [] }, error: half_size }
- { file: "09 'hi'", error: name }

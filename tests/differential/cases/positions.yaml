- file: "01 01 'a' 00  01 2A"
  model: { name: a, group: { item: { value: 42 } } }
  edits:
    - { set: { /name: abc }, file: "02 01 'abc' 00 0000  01 2A" }
- { file: "FF 01 'a' 00", error: 0x3FC is past the end }

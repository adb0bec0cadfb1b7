- file: "04 02 'abc' 00"
  model: { suffix_offset: 4, name: abc }
  edits:
    - { set: { /name: abcd }, file: "04 02 'abcd' 00" }
    - { set: { /name: a }, error: "the data at 0x4" }

- file: "20 02 'HI'  010201  01 0200 FDFF 'ab'"
  model: { key: 0x20 }
  contents: { secret: "'hi'", masked: "000000", body: "'ab'" }
  edits:
    - { contents: { secret: "'abc'", masked: 10 10 10 }, file: "20 03 'ABC'  111211  01 0200 FDFF 'ab'" }
    - { set: { /key: 1 }, error: secret }
- { file: 00 00  000000  07, model: {}, contents: { body: "error: deflate" } }

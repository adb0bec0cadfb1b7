- file: "03  00 07 01  07 01 00  01 0200 FDFF 'ab'  'c'"
  model: {}
  contents: { body: "'abc'" }
  edits:
    - { contents: { body: "'vwxyz'" }, file: "05  00 02 00  02 02 00  04 01 00  'vwxyz'" }
- { file: "02  7F 02 00  'ab'", model: {}, contents: { body: "error: chunks[0]" } }
- { file: "FF  00 02 00  'ab'", model: {}, contents: { body: "error: past the end" } }

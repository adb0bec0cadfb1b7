- file: 00 AA
  model: { tail: [0xAA] }
  edits:
    - { set: { /tail: [1, 2] }, error: "tail: has a size of 2" }
- { file: 01 07 AA BB, model: { part: { x: 7 }, tail: [0xAA, 0xBB] } }

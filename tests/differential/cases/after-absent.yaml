- file: 00 02 AA CC
  model: { first: 0xAA, third: 0xCC }
  edits:
    - { set: { /flag: 1, /second: 0xBB }, file: 01 02 AA BB CC }
- { file: 01 02 AA BB CC, model: { first: 0xAA, second: 0xBB, third: 0xCC } }

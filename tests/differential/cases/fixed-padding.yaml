- file: "01 0000 02"
  model: { first: 1, last: 2 }
  edits:
    - { set: { /last: 7 }, file: "01 0000 07" }
- { file: "01 00EE 02", model: { last: 2 }, findings: [gap] }

- file: 00 02  0100 0200  05 00
  model: { values: { words: [1, 2] }, extra: { steps: [5, 0] } }
  edits:
    - { set: { /kind: 1, /values: { label: abc }, /extra: { wide: é } }, file: "01 03 'abc' E900" }
    - { set: { /kind: 1 }, error: values }
- { file: 02 00, error: none of the schema's cases applies }

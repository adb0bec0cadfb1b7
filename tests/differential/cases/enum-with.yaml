- file: 3C AA*61
  model: { tag: 60 }
  edits:
    - { set: { /tag: 1, /body: [1, 2] }, file: 01 0102 }
    - { set: { /tag: 1 }, error: is 2 }
- { file: 3D, model: { tag: 61, body: [] } }

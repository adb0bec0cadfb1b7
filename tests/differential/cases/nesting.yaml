- file: 01  01  00 00  01  00 00
  model:
    nodes:
      - children: [{ children: [], has_next: false, sibling: null }]
        has_next: true
        sibling: { children: [], has_next: false, sibling: null }
  edits:
    - { set: { /nodes/0/has_next: false, /nodes/0/sibling: null }, file: 01  01 00 00 00 }
    - { set: { /nodes/0/sibling: null }, error: needs a value }
- { file: 01 01*100 00 00*101, model: {} }
- { file: 01 01*200 00 00*201, error: "128" }
- { file: 01 0001*100000, error: "128" }

- file: "01 05 04 07  2A 'M' 00   01 0C 0B 00  00 'P' 00"
  model:
    first:
      name: M
      entries: [{ entry: { model: 42 } }]
      next: { name: P, entries: [{ entry: { part: { model_index: 0 } } }], next: null }
  edits:
    - set: { /first/entries: [{ entry: { model: 1 } }, { entry: { model: 2 } }] }
      file: "02 07 05 06 09  01 02 'M' 00   01 0E 0D 00  00 'P' 00"
    - { set: { /first/name: P }, error: "first.entries[0].entry" }
- { file: "01 05 04 07  2A 'M' 00   01 0C 0B 00  01 'P' 00", model: {}, findings: [model_index] }
- { file: "01 05 04 00  2A 'X' 00", error: "first.entries[0]" }

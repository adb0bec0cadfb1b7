- file: "01 02  0A 0B  0C"
  model: { width: 1, rows: [{ cells: [10] }, { cells: [11] }], more: [{ cells: [12] }] }
  edits:
    - { set: { /width: 0, /rows: [{ cells: [] }], /more: [] }, file: "00 01" }
    - { set: { /width: 0, /rows: [], /more: [{ cells: [] }] }, error: more }
- { file: "00 03", model: { rows: [{ cells: [] }, { cells: [] }, { cells: [] }], more: [] } }
- { file: "00 FF", error: "count at 0x1: over 18 records" }
- { file: "00 00 0C", error: more }

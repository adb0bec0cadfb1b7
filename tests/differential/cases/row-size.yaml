- file: 02 03 04 AA BB
  model: { rows: [{ data: [0xAA] }, { data: [0xBB] }] }
  edits:
    - { set: { /rows/1/data: [1, 2, 3] }, error: "rows[1].data" }
    - { set: { /rows/0/data: [1, 2], /rows/1/data: [3, 4] }, file: 02 03 05 0102 0304 }

- file: 02  01 01  00 07 AABB  01 08 CCDD   00 00  00  01
  model:
    tracks:
      - { width: 1, tagged: true, events: [{ tag: 7, data: [0xAA, 0xBB] }, { tag: 8, data: [0xCC, 0xDD] }] }
      - { width: 0, tagged: false, events: [{ tag: 0, data: [] }, { tag: 0, data: [] }] }
  edits:
    - { set: { /tracks/1/tagged: true }, file: 02  01 01  00 07 AABB  01 08 CCDD   00 01  00 00  01 00 }
    - { set: { /tracks/0/width: 2 }, error: "tracks[0].events[0].data" }
    - { set: { /tracks/0/tagged: false }, error: "tracks[0].events[0].tag" }
- { file: 01  00 00  00  05, model: {}, findings: ["events[1].number"] }

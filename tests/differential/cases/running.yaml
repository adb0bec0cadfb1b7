- file: 02 AA  00 BBBB  00 CCCC
  model: { events: [{ change: 2, data: [0xAA] }, { change: 0, data: [0xBB, 0xBB] }, { change: 0, data: [0xCC, 0xCC] }] }
  edits:
    - { set: { /events/1/change: 1, /events/2/data: [7] }, file: 02 AA  01 BBBB  00 07 }
    - { set: { /events/0/change: 0 }, error: "events[1].data" }
- { file: 02 AA  00 BB, error: "events[1]" }

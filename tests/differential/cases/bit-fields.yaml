- file: EA FF  A1 23  07 08
  model: { flag: true, level: -2, high: { kind: 10, length: 0x123 }, items: [7, 8] }
  edits:
    - { set: { /flag: false, /level: 0x123, /items: [] }, file: 30 12  A1 23 }
    - { set: { /level: 2048 }, error: "level: 2048 does not fit" }
    - { set: { /high/kind: 16 }, error: "high.kind: 16 does not fit" }
    - { set: { /items: [1, 2, 3, 4, 5, 6, 7, 8] }, error: 8 does not fit }

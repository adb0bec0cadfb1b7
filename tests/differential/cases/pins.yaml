- file: "03 05 06  'a' 00  'bc' 00  2A"
  model: { entry_point: 6, first: a, second: bc }
  edits:
    - { set: { /first: aaa }, file: "09 05 06  0000  'bc' 00  2A  'aaa' 00" }
    - { set: { /second: bcd }, error: "the data at 0x6" }

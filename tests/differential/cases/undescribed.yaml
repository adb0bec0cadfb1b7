- file: "03 08 00  'ab' 00  EEEE  2A"
  model: { title: "", name: ab, value: 42 }
  findings: ["", nothing points to these 2 bytes]
  edits:
    - { set: { /value: 7, /name: a }, file: "03 08 00  'a' 00 00  EEEE  07" }
    - { set: { /name: abc }, file: "09 08 00  000000  EEEE  2A  'abc' 00" }
    - { set: { /title: t }, error: the 2 bytes at 0x6 that the schema does not describe }

- file: "02 07  'ab' 00  EEEE  2A"
  model: { name: ab, value: 42 }
  findings: ["", nothing points to these 2 bytes]
  edits:
    - { set: { /name: abc }, file: "02 06  'abc' 00  2A  EEEE" }

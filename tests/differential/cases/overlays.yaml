- file: "FEFF 00"
  model: { colour: 0xFFFE, check: 0 }
  edits:
    - { set: { /colour: 0x8000 }, file: "0080 00" }
- { file: "0100 00", model: { colour: 1 }, findings: [check] }

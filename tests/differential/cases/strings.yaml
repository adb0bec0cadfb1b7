- file: "'ab' '02!' 0A0B  'y' 00 'x' 00  'n' 00  EE  00"
  model: { stated: "02!", body: [10, 11], marks: [0xEE] }
  edits:
    - { set: { /stated: "03!", /body: [1, 2, 3] }, file: "'ab' '03!' 010203  'y' 00 'x' 00  'n' 00  EE  00" }
    - { set: { /body: [1] }, error: body }
- { file: "'zz' '00!'  'y' 00 'x' 00  07  00", model: { body: [], marks: [] }, findings: [tag, check] }
- { file: "'ab' '08!' 0A0B", error: body }

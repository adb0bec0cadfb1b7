- file: "03 'a' 00  05 04 03  01 00  02 01  04 01  03 02  05 00  'a' 00"
  model: { name: a, keys: [{ value: 5 }, { value: 4 }, { value: 3 }] }
  edits:
    - set: { /name: bc, /keys: [{ value: 8 }, { value: 2 }] }
      file: "02 'bc' 00  08 02  02 00  00 02  02 01  08 00  'bc' 00"
# What is stale is a finding, and an edit does not write it again.
- file: "01 'a' 00  05  00 00  01 00  06 00  'x' 00"
  model: { name: a }
  findings: ["sorted at 0x8: this is stale", "copy at 0xA: this is stale"]
  edits:
    - { set: { /name: b }, file: "01 'b' 00  05  00 00  01 00  05 00  'b' 00" }

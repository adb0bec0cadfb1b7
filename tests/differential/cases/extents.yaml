- file: "02 0B 0D  'a' 0D 0D0A  07 FF  01 80  AAAA BB"
  model: { entries: [{ data: [0xAA, 0xAA] }, { data: [0xBB] }], line: "a\r", blob: [7], steps: [1, 0x80] }
  edits:
    - { set: { /entries/0/data: [], /entries/1/data: [1, 2], /line: "" }, file: 02 09 09  0D0A  07 FF  01 80  0102 }
    - { set: { /line: "a\r\nb" }, error: line }
    - { set: { /blob: [0xFF] }, error: blob }
    - { set: { /steps: [0x80, 0x80] }, error: "steps[0]" }
    - { set: { /steps: [1] }, error: steps }
- { file: "00 'no end'", error: line }
- { file: 00 0D0A FF 01 01, error: steps }
# The offsets run backwards.
- { file: 02 08 07  0D0A FF 80  AA BB, error: "entries[0]" }

- file: "'a' 0A  'k'  '='  'c;..'  01 02 FFFF  82 ','"
  model: { line: "a\n", keys: [{ name: [0x6B] }], sign: 0x3D, code: [0x63], pair: { tag: 1, body: [2] }, last: é }
  edits:
    - { set: { /code: [0x41, 0x42, 0x43, 0x44] }, file: "'a' 0A  'k'  '='  'ABCD'  01 02 FFFF  82 ','" }
    - { set: { /code: [], /keys/0/name: [], /pair/body: [] }, file: "'a' 0A  '='  ';...'  01 FFFF  82 ','" }
    - { set: { /code: [1, 2, 3, 4, 5] }, error: code }
    - { set: { /code: [0x3B] }, error: code }
    - { set: { /line: a }, error: line }
    - { set: { /sign: 0 }, error: key }
    - { set: { /pair/body: [0xFF] }, error: pair }
    - { set: { /last: "a,b" }, error: last }
# A terminator that is missing stays so, as do the bytes behind one.
- file: "0A '='  'c;' EEEE  01 FFFF  'xy'"
  model: { code: [0x63], last: xy }
  edits:
    - { set: { /pair/tag: 7 }, file: "0A '='  'c;' EEEE  07 FFFF  'xy'" }
- { file: "0A '=' 'c;..' 01 FF", error: pair }

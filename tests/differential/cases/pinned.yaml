- file: "'abc' 00  2A  0100"
  model: { name: abc, boot: 42, footer: 1 }
  edits:
    - { set: { /name: xyz, /boot: 7, /footer: 2 }, file: "'xyz' 00  07  0200" }
    - { set: { /name: abcd }, error: boot }
- { file: "00", error: boot }

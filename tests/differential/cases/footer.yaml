- file: "'a' 00  'END' 00 09"
  model: { footer: { name: a } }
  edits:
    - { set: { /footer/name: ab }, file: "'ab' 00  'END' 00 04" }
- { file: "'no mark'", error: footer }

- file: "E58E26 C0BB78 03 8100 01 0C 'a' EE"
  model: { unsigned: 624485, signed: -123456, zigzag: -2, delta: 128, body: a, mark: 0xEE }
  edits:
    - { set: { /unsigned: 18446744073709551615, /signed: 64, /delta: 0 }, file: "FF*9 01 C000 03 00 01 11 'a' EE" }
    - { set: { /delta: 0x10000000 }, error: delta }
# The offset passes 127 and grows, which moves its own target.
- file: 00 00 00 00 79 7F 61*121 EE
  model: { mark: 0xEE }
  edits:
    - { set: { /unsigned: 128 }, file: 8001 00 00 00 79 8101 61*121 EE }
# An overlong spelling stays.
- file: 818000 00 00 00 00 08 EE
  model: { unsigned: 1 }
  edits:
    - { set: { /mark: 1 }, file: 818000 00 00 00 00 08 01 }
- { file: 80*1000, error: unsigned }
- { file: 80 80, error: unsigned }
- { file: FF*9 02 00 00 00 00 0F EE, error: unsigned }
- { file: 00 00 00 8180808000 00 0A EE, error: delta }

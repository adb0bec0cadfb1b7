- file: "6100 0000 'a b '  0B 0D 0B  'x' 00 'y' 00"
  model: { zeros: a, spaces: a b, entries: [{ name: x }, { name: y }, { name: x }] }
  edits:
    - { set: { /zeros: ab, /spaces: "", /entries/2/name: zz }, file: "6100 6200 '    '  0B 0D 0F  'x' 00 'y' 00 'zz' 00" }
    - { set: { /entries/0/name: yy, /entries/1/name: yy }, file: "6100 0000 'a b '  0B 0B 0E  'yy' 00 'x' 00" }
    - { set: { /zeros: abc }, error: zeros }
    - { set: { /spaces: "a " }, error: spaces }
# What lies behind the end of the text stays.
- { file: "0000 EEEE '    '  0B 0B 0B  00", model: { zeros: "" } }

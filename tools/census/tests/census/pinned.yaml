# A schema in the language of the first release. Only its fingerprints matter.
layoutc: 1
name: pinned
root: head
byte_order: [{ when: order == "B", use: big }, { use: little }]
text: [{ when: wide, use: utf16 }, { use: shift_jis }]
records:
  head:
    fields:
      - { offset: 0,    size: 1, type: char,    field: order,  confidence: proven, allowed: [L, B] }
      - { offset: 1,    size: 1, type: bool,    field: wide,   confidence: proven }
      - { offset: 2,    size: 8, type: float2,  field: scale,  confidence: proven, value: [1.0, 0.5] }
      - { offset: 10,   size: 1, type: u8,      field: count,  confidence: proven }
      - { offset: 11,   size: 1, type: u8,      field: heap,   confidence: proven }
      - { offset: 12,   size: 4, type: u32,     field: place,  confidence: proven, width: if wide then 32 else 16 }
      - { offset: next, size: 1, type: i8,      field: first,  confidence: proven, index: parts, none: -1, when: wide }
      - { offset: next, size: 4, type: u32,     field: crc,    confidence: proven, computed: "crc32(0, start(crc))" }
    let:
      twice: count * 2
    links:
      rows:  { count: count, of: row }
      parts: { count: count, of: part }
      name:  { at: place, from: heap, absent: 0, of: text, encoding: latin1, section: heap, align: 2 }
      words: { after: name, size: rest, of: u16, section: heap }
  row:
    fields:
      - { offset: 0,         size: 1, type: u8,    field: tag,  confidence: proven, holds: "tag in [0, 1]" }
      - { offset: end(body), size: 1, type: bytes, field: mark, confidence: proven, value: 0, checked_when: tag == 0 }
    links:
      body: { on: tag, cases: { pair: { is: 0, of: "u8[2]" }, part: { is: 1, of: part } } }
  part:
    fields:
      - { offset: 0, size: 1, type: u8, field: value, confidence: proven, holds: value > file.twice }
claims:
  numbers: { says: x, confidence: proven, holds: "min(count, 1) + abs(-count) / 2 % 3 - log2(align(count, 4)) << 1 >> 1 <= (count & 1 | 2 ^ 3) || scale[0] * count != 1.5" }
  lists: { says: x, confidence: proven, over: rows, when: present(it.body.part), holds: "all(words, it < 9) && !any(rows, r => position(r) >= nth(r)) && sum(words, it) == count(rows, true)" }
  text: { says: x, confidence: proven, rate: true, holds: 'starts_with(name, "é\n") && len(distinct(skip(map(filter(words, it > 0), it), 1))) == size(name)' }
  places: { says: x, confidence: proven, holds: "placed() && uncovered() + section_start(heap) + end(rows) == file_size()" }
  probed: { says: x, confidence: proven, probe: some_probe }
layout:
  confidence: proven
  pad_to: 2
  optional_tail: 16
  sections: { heap: { start: heap } }

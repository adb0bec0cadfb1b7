layoutc: 1
name: trailers
root: head
records:
  head:
    fields:
      - { offset: 0,          size: 1, type: u8,   field: pair count, confidence: proven }
      - { offset: end(pairs), size: 1, type: bool, field: has note,   confidence: proven }
      - { offset: end(note),  size: 1, type: u8,   field: end mark,   confidence: proven, value: 0xEE }
    links:
      pairs: { count: pair_count, of: pair }
      note:  { of: text, when: has_note, confidence: proven }
  pair:
    fields:
      - { offset: 0,        size: 1, type: u8,   field: key length,   confidence: proven }
      - { offset: end(key), size: 1, type: bool, field: heavy,        confidence: proven }
      - { offset: next,     size: 2, type: u16,  field: weight,       confidence: proven, when: heavy }
      - { offset: next,     size: 1, type: u8,   field: value length, confidence: proven }
    links:
      key:    { count: key_length, of: bytes }
      value:  { size: value_length, of: text }
      filler: { size: size(value) % 2, of: padding, confidence: proven }

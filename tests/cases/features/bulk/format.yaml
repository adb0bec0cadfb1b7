layoutc: 1
name: bulk
root: head
records:
  head:
    fields:
      - { offset: 0,  size: 4, type: u32, field: total,        confidence: proven, computed: file_size() }
      - { offset: 4,  size: 4, type: u32, field: length,       confidence: proven }
      - { offset: 8,  size: 4, type: u32, field: early offset, confidence: proven }
      - { offset: 12, size: 4, type: u32, field: late offset,  confidence: proven }
      - { offset: 16, size: 4, type: u32, field: last offset,  confidence: proven }
    links:
      late:  { at: late_offset, count: length, of: bytes, section: second, align: 4 }
      early: { at: early_offset, count: length, of: bytes, section: first }
      last:  { at: last_offset, of: u16, section: second, pad: 1 }
layout:
  confidence: observed
  pad_to: 4
  sections: { first: {}, second: {} }

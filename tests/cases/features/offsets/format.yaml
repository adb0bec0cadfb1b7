layoutc: 1
name: offsets
root: head
records:
  head:
    fields:
      - { offset: 0x0, size: 8, type: u64, field: title offset, confidence: proven }
      - { offset: 0x8, size: 1, type: u8,  field: heap start,   confidence: proven }
      - { offset: 0x9, size: 1, type: u8,  field: heap size,    confidence: proven }
      - { offset: 0xA, size: 1, type: u8,  field: entry count,  confidence: proven }
    links:
      entries: { count: entry_count, of: entry }
      title:   { at: title_offset, absent: 0, of: text, section: strings }
  entry:
    fields:
      - { offset: 0, size: 1, type: i8, field: name offset,  confidence: proven }
      - { offset: 1, size: 1, type: u8, field: value offset, confidence: proven }
    links:
      name:  { at: name_offset, from: record, of: text, section: strings }
      value: { at: value_offset, from: heap, of: u16, section: heap }
layout:
  confidence: observed
  sections:
    strings: {}
    heap: { start: heap_start, size: heap_size }

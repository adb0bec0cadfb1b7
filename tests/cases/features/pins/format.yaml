# An offset that no link follows keeps its target where it is.
layoutc: 1
name: pins
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: first offset,  confidence: observed }
      - { offset: 1, size: 1, type: u8, field: second offset, confidence: observed }
      - { offset: 2, size: 1, type: u8, field: entry point,   confidence: observed, pins: file }
    links:
      first:  { at: first_offset, of: text, section: body }
      second: { at: second_offset, of: text, section: body }
      last:   { after: second, of: u8, section: body }
layout: { sections: { body: {} } }

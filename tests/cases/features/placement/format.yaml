layoutc: 1
name: placement
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: bool, field: swapped,      confidence: proven }
      - { offset: 1, size: 1, type: u8,   field: left offset,  confidence: proven }
      - { offset: 2, size: 1, type: u8,   field: right offset, confidence: proven }
      - { offset: 3, size: 1, type: u8,   field: spare offset, confidence: proven }
      - { offset: 4, size: 1, type: u8,   field: spare count,  confidence: proven }
      - { offset: 5, size: 1, type: u8,   field: body end,     confidence: proven }
    links:
      left:   { at: left_offset, of: u8, section: body, pad: 1 }
      right:  { at: right_offset, of: u8, section: body, align: 4 }
      spares: { at: spare_offset, count: spare_count, of: u8, section: body, empty: section_start }
    order: { when: swapped, links: [right, left] }
layout:
  confidence: observed
  undescribed: movable
  pad_to: 8
  optional_tail: 32
  sections:
    body: { align: 8, pad_to: 2, end: body_end }

# Offsets that are scaled, biased, and measured from the parent.
layoutc: 1
name: positions
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: sector,      confidence: observed }
      - { offset: 1, size: 1, type: u8, field: name offset, confidence: observed }
    links:
      name:  { at: name_offset + 1, of: text, section: body }
      group: { at: sector * 4, of: group, section: body, align: 4 }
  group:
    links:
      item: { of: item }
  item:
    fields:
      - { offset: 0, size: 1, type: u8, field: value offset, confidence: observed }
    links:
      value: { at: value_offset, from: parent, of: u8, section: body }
layout: { sections: { body: {} } }

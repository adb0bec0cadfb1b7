# The schema says that nothing points to the bytes that it does not describe.
layoutc: 1
name: movable
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: name offset,  confidence: observed }
      - { offset: 1, size: 1, type: u8, field: value offset, confidence: observed }
    links:
      name:  { at: name_offset, of: text, section: body }
      value: { at: value_offset, of: u8, section: body }
layout: { undescribed: movable, sections: { body: {} } }

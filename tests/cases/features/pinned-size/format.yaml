# An edit never cuts off bytes that a field points to.
layoutc: 1
name: pinned_size
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: suffix offset, confidence: observed, pins: file, pinned_size: 2 }
      - { offset: 1, size: 1, type: u8, field: name offset,   confidence: observed }
    links:
      name: { at: name_offset, of: text, section: body }
layout: { sections: { body: {} } }

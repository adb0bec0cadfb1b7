# A link that follows an absent one starts where that would have.
layoutc: 1
name: after-absent
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: flag,   confidence: observed }
      - { offset: 1, size: 1, type: u8, field: offset, confidence: observed }
    links:
      first:  { at: offset, of: u8, section: data }
      second: { after: first, of: u8, when: flag == 1, section: data }
      third:  { after: second, of: u8, section: data }
layout: { sections: { data: {} } }

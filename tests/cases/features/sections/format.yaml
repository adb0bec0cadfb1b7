# One record for every section of a file. An entry is told by its parent's name, and indexes a list that is not the root's.
layoutc: 1
name: sections
root: head
records:
  head:
    links:
      first: { of: section }
  section:
    fields:
      - { offset: 0,    size: 1,      type: u8,               field: count,       confidence: observed }
      - { offset: 1,    size: 1,      type: u8,               field: name offset, confidence: observed }
      - { offset: next, size: varies, type: "pointer[count]", field: entries,     confidence: observed }
      - { offset: next, size: 1,      type: u8,               field: next offset, confidence: observed }
    links:
      name: { at: name_offset, of: text, section: body }
      next: { at: next_offset, absent: 0, of: section, section: body }
  pointer:
    fields:
      - { offset: 0, size: 1, type: u8, field: offset, confidence: observed }
    links:
      entry:
        at: offset
        section: body
        on: parent.name
        cases:
          model: { is: M, of: u8 }
          part:  { is: P, of: part }
  part:
    fields:
      - { offset: 0, size: 1, type: u8, field: model index, confidence: observed, index: file.first.entries }
layout: { sections: { body: {} } }

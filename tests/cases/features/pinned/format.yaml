# Positions that the writer cannot fill in: a constant, and one from the end of the file.
layoutc: 1
name: pinned
root: head
records:
  head:
    fields:
      - { offset: 0, size: varies, type: text, field: name, confidence: observed }
    links:
      boot:   { at: 4, of: u8, section: body }
      footer: { at: file_size() - 2, of: u16, section: body }
layout: { sections: { body: {} } }

# A record that is found from the end of the file, and one that extends another.
layoutc: 1
name: footer
root: head
records:
  head:
    links:
      footer: { at: 'find_last("END")', of: footer, section: end }
  mark:
    fields:
      - { offset: 0, size: 3, type: char, field: mark, confidence: observed, value: END }
  footer:
    extends: mark
    fields:
      - { offset: 3, size: 1, type: u8, field: name offset, confidence: observed }
      - { offset: 4, size: 1, type: u8, field: hash,        confidence: observed, computed: "text_hash(name, 3) % next_prime(8)" }
    links:
      name: { at: name_offset, of: text, section: names }
layout: { sections: { names: {}, end: {} } }

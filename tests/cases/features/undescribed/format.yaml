# By default, an edit moves neither the bytes that the schema does not describe nor the pieces around them.
layoutc: 1
name: undescribed
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1,      type: u8,   field: name offset,  confidence: observed }
      - { offset: 1, size: 1,      type: u8,   field: value offset, confidence: observed }
      - { offset: 2, size: varies, type: text, field: title,        confidence: observed }
    links:
      name:  { at: name_offset, of: text, section: body }
      value: { at: value_offset, of: u8, section: body }
layout: { sections: { body: {} } }

layoutc: 1
name: conditions
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: version, confidence: proven }
      - { offset: 1, size: 1, type: u8, field: count,   confidence: proven }
    links:
      items: { count: count, of: item }
      extra: { of: u16, when: version >= 2, confidence: proven }
  item:
    fields:
      - { offset: 0,    size: 1, type: u8,  field: id,    confidence: proven, when: file.version >= 1 }
      - { offset: next, size: 4, type: u32, field: place, confidence: proven, width: if file.version >= 2 then 32 else 16 }
      - { offset: next, size: 1, type: u8,  field: last,  confidence: proven }

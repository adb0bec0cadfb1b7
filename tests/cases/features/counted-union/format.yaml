# A union with a count, and cases with extents of their own.
layoutc: 1
name: counted-union
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: kind,  confidence: observed }
      - { offset: 1, size: 1, type: u8, field: count, confidence: observed }
    links:
      values:
        count: count
        on: kind
        cases:
          words: { is: 0, of: u16 }
          label: { is: 1, of: text }
      extra:
        on: kind
        cases:
          steps: { is: 0, of: u8, until: it == 0 }
          wide:  { is: 1, of: text, size: 2, encoding: utf16 }

layoutc: 1
name: partial
root: head
records:
  head:
    partial: true
    size: 40
    fields:
      - { offset: 2, size: 1, type: u8, field: known, confidence: proven }

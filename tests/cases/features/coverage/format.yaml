layoutc: 1
name: coverage
root: head
records:
  head:
    links:
      sums: { size: rest, of: sum, confidence: proven }
  sum:
    fields:
      - { offset: 0, size: 4, type: u32, field: from,  confidence: proven }
      - { offset: 4, size: 4, type: u32, field: to,    confidence: proven }
      - { offset: 8, size: 1, type: u8,  field: value, confidence: proven, computed: "sum8(from, to)" }

layoutc: 1
name: computed
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: total,  confidence: observed, computed: "sum(numbers, it)" }
      - { offset: 1, size: 1, type: u8, field: length, confidence: proven, computed: size(numbers) + 2 }
      - { offset: 2, size: 1, type: u8, field: rows,   confidence: proven }
    links:
      numbers: { size: length - 2, of: u8 }
      grid:    { count: rows * 2, of: u8, confidence: proven }

layoutc: 1
name: indices
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: colour count, confidence: proven }
      - { offset: 1, size: 1, type: u8, field: pixel count,  confidence: proven }
      - { offset: 2, size: 1, type: i8, field: border index, confidence: observed, index: colours, none: -1 }
    links:
      colours: { count: colour_count, of: colour }
      pixels:  { count: pixel_count, of: u8, index: colours }
  colour:
    fields:
      - { offset: 0, size: 3, type: "u8[3]", field: rgb, confidence: proven }

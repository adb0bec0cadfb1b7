layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { ofset: 0, size: 4, type: u32, field: count, confidence: unknown }
      - { offset: 4, size: 4, type: u32, field: 日本語の名前, confidence: unknown, colour: red }
    links:
      items: { cont: count, of: u8 }

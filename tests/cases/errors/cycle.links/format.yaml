layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
    links:
      names: { count: len(items), of: u8 }
      items: { count: count, of: u8 }

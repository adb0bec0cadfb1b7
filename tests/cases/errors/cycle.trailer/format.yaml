layoutc: 1
name: case
root: header
records:
  header:
    fields:
      - { offset: end(body), size: 4, type: u32, field: length, confidence: unknown }
    links:
      body: { size: length, of: bytes }

layoutc: 1
name: case
root: header
byte_order: [{ when: count > 0xFFFF, use: big }, { use: little }]
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }

layoutc: 1
name: case
root: header
text: [{ when: d == 0, use: utf16 }, { use: utf8 }]
records:
  header:
    fields:
      - { offset: 0,         size: 4, type: u32, field: a, confidence: unknown, computed: "crc32(0, 4)" }
      - { offset: 4,         size: 4, type: u32, field: b, confidence: unknown, computed: a }
      - { offset: 8,         size: 4, type: u32, field: c, confidence: unknown, holds: "c == sum32(0, 8)" }
      - { offset: end(name), size: 4, type: u32, field: d, confidence: unknown }
    links:
      early: { size: start(a) % 2, of: padding }
      name:  { of: text }

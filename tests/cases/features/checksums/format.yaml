layoutc: 1
name: checksums
root: head
records:
  head:
    fields:
      - { offset: 0, size: 2, type: u16, field: total,  confidence: observed, computed: "sum16(0, file_size())" }
      - { offset: 2, size: 1, type: u8,  field: levels, confidence: observed, computed: log2(len(blocks) + 1) }
    links:
      blocks: { size: rest, of: block, confidence: proven }
  block:
    fields:
      - { offset: 0,         size: 1, type: u8,  field: length, confidence: proven }
      - { offset: end(body), size: 4, type: u32, field: crc,    confidence: proven, computed: "crc32(start(body), end(body))" }
    links:
      body: { size: length, of: bytes }

# Content in chunks, whose records all come first.
layoutc: 1
name: chunks
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: decoded size, confidence: observed }
    links:
      body:
        size: rest
        of: bytes
        codec: deflate
        decoded_size: decoded_size
        chunks: { of: chunk, size: 2, offset: offset, stored_size: size, is_compressed: compressed }
  chunk:
    fields:
      - { offset: 0, size: 1, type: u8, field: offset,     confidence: observed }
      - { offset: 1, size: 1, type: u8, field: size,       confidence: observed }
      - { offset: 2, size: 1, type: u8, field: compressed, confidence: observed }

layoutc: 1
name: packing
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: method,       confidence: proven }
      - { offset: 1, size: 1, type: u8, field: stored size,  confidence: proven }
      - { offset: 2, size: 1, type: u8, field: decoded size, confidence: proven }
    links:
      body:
        size: stored_size
        of: bytes
        holds: file
        codec: [{ when: method == 1, use: zlib }, { when: method == 2, use: kraken }, { use: stored }]
        decoded_size: decoded_size
        rewrite: { use: zlib, set: { method: 1 } }

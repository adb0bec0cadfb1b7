# Raw deflate, and a key that the stored bytes are XORed with.
layoutc: 1
name: codecs
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: key,         confidence: observed }
      - { offset: 1, size: 1, type: u8, field: secret size, confidence: observed }
    links:
      secret: { size: secret_size, of: bytes, xor: key }
      masked: { size: 3, of: bytes, xor: [1, 2] }
      body:   { size: rest, of: bytes, codec: deflate, level: 9 }

layoutc: 1
name: constraints
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8,    field: version,  confidence: proven, allowed: [2, 1, 0, 9], required: true }
      - { offset: 1, size: 1, type: u8,    field: mode,     confidence: observed, allowed: [3, 4] }
      - { offset: 2, size: 2, type: bytes, field: reserved, confidence: proven, value: 0, checked_when: version > 1 }
      - { offset: 4, size: 4, type: f32,   field: one,      confidence: unknown, value: 1.0 }
      - { offset: 8, size: 1, type: u8,    field: even,     confidence: inferred, holds: even % 2 == 0 }
    refuse:
      - { when: version == 0, says: this is the older format, other_format: true }
      - { when: version == 9, says: version 9 is encrypted }

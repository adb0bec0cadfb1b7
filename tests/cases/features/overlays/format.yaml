# One stretch of bytes with a meaning for each game.
layoutc: 1
name: overlays
root: head
games: { old: Old, new: New }
records:
  head:
    fields:
      - { offset: 0, size: 2, type: u16, field: colour, confidence: observed, games: [old] }
      - { offset: 0, size: 2, type: i16, field: depth,  confidence: inferred, games: [new] }
      - { offset: 2, size: 1, type: u8,  field: check,  confidence: observed, holds: depth < 0 }

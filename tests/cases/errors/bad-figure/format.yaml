layoutc: 1
name: case
root: header
games: { one: One }
records:
  header:
    population: { one: 10 }
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }
claims:
  small: { says: It is small., holds: count < 9, confidence: proven, published: { one: 9/10 } }
  more: { says: It is small., holds: count < 9, confidence: observed, published: { one: 11/11 } }
  fewer: { says: It is small., holds: count < 9, confidence: proven, published: { one: 4/4 } }
  part: { says: It is small., holds: count < 9, confidence: observed, rate: true, part_of: sizes, published: { one: 4/10 } }

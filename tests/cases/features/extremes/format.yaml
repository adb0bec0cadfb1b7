# `least` and `greatest` compare a `u64` as the number that it is.
layoutc: 1
name: extremes
root: head
records:
  head:
    fields:
      - { offset: 0,  size: 16, type: "u64[2]", field: ids,  confidence: observed }
      - { offset: 16, size: 1,  type: u8,       field: low,  confidence: observed, holds: "least(ids, it) == low" }
      - { offset: 17, size: 1,  type: bool,     field: wide, confidence: observed, holds: "wide == (greatest(ids, it) > 255)" }

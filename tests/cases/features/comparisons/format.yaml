# A `u64` compares as the number that it is, and a literal that meets an `f32` is an `f32`.
layoutc: 1
name: comparisons
root: head
records:
  head:
    fields:
      - { offset: 0,  size: 8, type: u64, field: big,       confidence: observed, holds: big < 100 }
      - { offset: 8,  size: 4, type: f32, field: tenth,     confidence: observed, holds: tenth == 0.1 }
      - { offset: 12, size: 1, type: u8,  field: is above,  confidence: observed, computed: if big > 100 && big != -1 then 1 else 0 }
      - { offset: 13, size: 1, type: u8,  field: is more,   confidence: observed, computed: if tenth > 0.1 then 1 else 0 }
      - { offset: 14, size: 1, type: u8,  field: is listed, confidence: observed, computed: "if tenth in [0.1] then 1 else 0" }

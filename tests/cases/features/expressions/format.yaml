layoutc: 1
name: expressions
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: i8,   field: a,     confidence: proven }
      - { offset: 1, size: 1, type: u8,   field: b,     confidence: proven }
      - { offset: 2, size: 4, type: f32,  field: x,     confidence: proven }
      - { offset: 6, size: 2, type: char, field: tag,   confidence: proven }
      - { offset: 8, size: 1, type: u8,   field: cells count, confidence: proven, holds: arithmetic + bits + folds > measures }
    let:
      arithmetic: (a + b) * 2 - b / 2 + b % 3 + abs(a) + min(a, b) + max(a, b) + align(b, 8) + -a
      bits: (b << 4 | b >> 1) ^ reverse_bits(b) & 0xF0
      scaled: if x > 1 then x * b else 0.5
      tagged: tag in ["AB", "CD"] && starts_with(tag, "A") && starts_with(label, "h") && label != "ho"
      folds: count(cells, it.v > a) + sum(cells, c => count(cells, it.v < c.v)) + cells[1].v + len(label) + tag[0]
      sorted: all(cells, it.follows) && !any(cells, it.v == 0)
      measures: start(label) + size(cells) + end(cells) + file_size()
      overflows: b << 62
    links:
      cells: { count: cells_count, of: cell }
      label: { of: text, confidence: proven }
  cell:
    fields:
      - { offset: 0, size: 1, type: u8, field: v, confidence: proven, holds: follows }
    let:
      follows: position == 0 || file.cells[position - 1].v <= v

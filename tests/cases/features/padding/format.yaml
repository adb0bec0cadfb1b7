layoutc: 1
name: padding
root: head
records:
  head:
    links:
      words: { size: rest, of: word, confidence: proven }
  word:
    fields:
      - { offset: 0, size: 1, type: u8, field: length, confidence: proven }
    links:
      letters: { size: length, of: text }
      filler:  { size: 2 - size(letters) % 3, of: padding, confidence: observed }

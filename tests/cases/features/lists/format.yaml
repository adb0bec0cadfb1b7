layoutc: 1
name: lists
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: word bytes, confidence: proven }
    links:
      words: { size: word_bytes, of: word }
      steps: { of: step, until: it.length == 0, confidence: proven }
      tail:  { size: rest, of: u16, confidence: unknown }
  word:
    fields:
      - { offset: 0, size: 1, type: u8, field: length, confidence: proven }
    links:
      letters: { count: length, of: bytes }
      filler:  { size: len(letters) % 2, of: padding, confidence: proven }
  step:
    fields:
      - { offset: 0, size: 1, type: u8, field: length, confidence: proven }

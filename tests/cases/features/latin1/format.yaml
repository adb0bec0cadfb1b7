layoutc: 1
name: latin1
root: head
text: latin1
records:
  head:
    links:
      word: { of: text, confidence: proven }

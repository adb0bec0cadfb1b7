layoutc: 1
name: unions
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: tag,    confidence: proven }
      - { offset: 1, size: 1, type: u8, field: kind,   confidence: proven }
      - { offset: 2, size: 1, type: u8, field: length, confidence: proven }
    links:
      bare:
        on: tag
        confidence: proven
        cases:
          byte: { is: [0, 1], of: u8 }
          pair: { is: 2, of: pair }
      sized:
        size: length
        cases:
          short: { when: kind == 1, of: u16 }
          long:  { when: kind == 1, of: "u16[2]" }
          pair:  { when: kind == 2, of: pair }
  pair:
    fields:
      - { offset: 0, size: 1, type: u8, field: left,  confidence: proven }
      - { offset: 1, size: 1, type: u8, field: right, confidence: proven, allowed: [0, 9] }

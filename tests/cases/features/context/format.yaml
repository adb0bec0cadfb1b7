# A record reads its parameters, its parent and its position.
layoutc: 1
name: context
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,      type: u8,             field: count,  confidence: observed }
      - { offset: next, size: varies, type: "track[count]", field: tracks, confidence: observed }
  track:
    fields:
      - { offset: 0,    size: 1,      type: u8,         field: width,  confidence: observed }
      - { offset: 1,    size: 1,      type: bool,       field: tagged, confidence: observed }
      - { offset: next, size: varies, type: "event[2]", field: events, confidence: observed, with: { bytes: width * 2 } }
  event:
    parameters: { bytes: int }
    fields:
      - { offset: 0,    size: 1,     type: u8,    field: number, confidence: observed, computed: position() }
      - { offset: 1,    size: 1,     type: u8,    field: tag,    confidence: observed, when: parent.tagged }
      - { offset: next, size: bytes, type: bytes, field: data,   confidence: observed }

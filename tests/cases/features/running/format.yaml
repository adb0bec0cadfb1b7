# A record passes a value on to the next one in its list.
layoutc: 1
name: running
root: head
records:
  head:
    fields:
      - { offset: 0, size: rest, type: "event[]", field: events, confidence: observed, with: { length: 1 } }
  event:
    parameters: { length: int }
    next: { length: if change == 0 then length else change }
    fields:
      - { offset: 0, size: 1,      type: u8,    field: change, confidence: observed }
      - { offset: 1, size: length, type: bytes, field: data,   confidence: observed }

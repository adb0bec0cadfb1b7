# Lists whose records may have no bytes.
layoutc: 1
name: empty-records
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1,      type: u8, field: width, confidence: observed }
      - { offset: 1, size: 1,      type: u8, field: count, confidence: observed }
      - { offset: 2, size: varies, type: "row[count]", field: rows, confidence: observed }
      - { offset: next, size: rest, type: "row[]", field: more, confidence: observed }
  row:
    fields:
      - { offset: 0, size: file.width, type: bytes, field: cells, confidence: observed }

# A size that only the finished file tells.
layoutc: 1
name: row-size
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: count, confidence: observed }
    links:
      rows: { count: count, of: row }
  row:
    fields:
      - { offset: 0, size: 1, type: u8, field: offset, confidence: observed }
    links:
      data: { at: offset, size: "file.rows[1].offset - file.rows[0].offset", of: bytes, section: data }
layout: { sections: { data: {} } }

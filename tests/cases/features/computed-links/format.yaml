# Tables and text that follow from other values, and that the writer builds again.
layoutc: 1
name: computed-links
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,      type: u8,   field: count, confidence: observed }
      - { offset: next, size: varies, type: text, field: name,  confidence: observed }
    links:
      keys: { count: count, of: key }
      buckets:
        count: 2
        of: bucket
        computed: { over: keys, group_by: it.value % 2, groups: 2, set: { length: count, first: first } }
      sorted:
        count: len(keys)
        of: entry
        computed: { over: keys, sort_by: [it.value % 2, it.value], set: { value: it.value, index: position } }
      copy: { of: text, computed: name }
  key:
    fields:
      - { offset: 0, size: 1, type: u8, field: value, confidence: observed }
  bucket:
    fields:
      - { offset: 0, size: 1, type: u8, field: length, confidence: observed }
      - { offset: 1, size: 1, type: u8, field: first,  confidence: observed }
  entry:
    fields:
      - { offset: 0, size: 1, type: u8, field: value, confidence: observed }
      - { offset: 1, size: 1, type: u8, field: index, confidence: observed }

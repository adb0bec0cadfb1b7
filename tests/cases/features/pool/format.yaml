layoutc: 1
name: pool
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: route count, confidence: proven }
    links:
      routes: { count: route_count, of: route }
      stops:  { pool: true, of: stop, until: it.last, section: stops, confidence: proven }
  route:
    fields:
      - { offset: 0, size: 1, type: u8, field: offset, confidence: proven }
    links:
      stops: { at: offset, absent: 0, in_pool: stops }
  stop:
    fields:
      - { offset: 0, size: 1, type: u8,   field: id,   confidence: proven }
      - { offset: 1, size: 1, type: bool, field: last, confidence: proven }
layout:
  confidence: proven
  sections:
    stops: {}

# Recursion inline, in a list and under a condition.
layoutc: 1
name: nesting
root: head
records:
  head:
    fields:
      - { offset: 0,    size: 1,      type: u8,            field: count, confidence: observed }
      - { offset: next, size: varies, type: "node[count]", field: nodes, confidence: observed }
  node:
    fields:
      - { offset: 0,    size: 1,      type: u8,            field: count,    confidence: observed }
      - { offset: next, size: varies, type: "node[count]", field: children, confidence: observed }
      - { offset: next, size: 1,      type: bool,          field: has next, confidence: observed }
      - { offset: next, size: varies, type: node,          field: sibling,  confidence: observed, when: has_next }

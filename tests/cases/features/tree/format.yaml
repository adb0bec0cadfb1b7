# Recursion through offsets.
layoutc: 1
name: tree
root: head
records:
  head:
    fields:
      - { offset: 0, size: 2, type: u16, field: root offset, confidence: observed }
    links:
      root: { at: root_offset, of: node, section: nodes }
  node:
    fields:
      - { offset: 0, size: 1, type: u8,  field: id,              confidence: observed }
      - { offset: 1, size: 1, type: u8,  field: child count,     confidence: observed }
      - { offset: 2, size: 2, type: u16, field: children offset, confidence: observed }
    links:
      children: { at: children_offset, absent: 0, count: child_count, of: node, section: nodes }
layout: { sections: { nodes: {} } }

# Nothing inside an absent record is present.
layoutc: 1
name: present-through-absent
root: head
records:
  head:
    fields:
      - { offset: 0, size: 1, type: u8, field: flag, confidence: observed }
    links:
      part: { of: part, when: flag == 1 }
      tail: { count: if present(part.x) then 2 else 1, of: u8 }
  part:
    fields:
      - { offset: 0, size: 1, type: u8, field: x, confidence: observed }

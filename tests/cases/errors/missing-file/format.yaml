layoutc: 1
name: case
root: header
files: [iteme.yaml, ../outside.yaml]
records:
  header:
    fields:
      - { offset: 0, size: 4, type: u32, field: count, confidence: unknown }

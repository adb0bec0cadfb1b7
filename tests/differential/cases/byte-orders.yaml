- file: "0100 0002 0003 'M' 0004 0005 0600"
  model: { little: 1, big: 2, list: [3], part: { mark: [0x4D], value: 4, inner: 5 }, last: 6 }
  edits:
    - { set: { /part/mark: [0x49] }, file: "0100 0002 0003 'I' 0400 0500 0600" }

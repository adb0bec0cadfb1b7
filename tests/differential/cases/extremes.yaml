- file: 00*7 80 C8 00*7 C8 01
  model: { low: 200, wide: true }
  findings: []
- file: 01 00*7 C8 00*7 C8 01
  model: { low: 200 }
  findings: [low, wide]

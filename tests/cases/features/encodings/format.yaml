layoutc: 1
name: encodings
root: log
byte_order: [{ when: big, use: big }, { use: little }]
records:
  log:
    fields:
      - { offset: 0, size: 1, type: bool, field: big,  confidence: proven }
      - { offset: 1, size: 1, type: bool, field: fine, confidence: proven }
    let:
      steps: if fine then 100 else 10
    links:
      readings: { size: rest, of: bytes, confidence: proven }
enums:
  quantity:
    type: u8
    values:
      - { value: 0, name: level,   confidence: observed }
      - { value: 1, name: wind,    confidence: observed }
      - { value: 2, name: current, confidence: observed }
  storage:
    type: u8
    values:
      - { value: 0, name: Short,  with: { bytes: 2 }, confidence: observed }
      - { value: 1, name: Triple, with: { bytes: 3 }, confidence: observed }
      - { value: 2, name: Half,   with: { bytes: 2 }, confidence: observed }
encodings:
  reading:
    keys: [quantity, storage]
    size: bytes
    rows:
      - { for: [level, Short], stored: i16, divisor: steps, confidence: inferred }
      - { for: [[wind, current], Triple], stored: "u8[3]", bias: 128, scale: 0.5, w: i8, order: [2, 0, 1], confidence: observed }
      - { for: [level, Half], stored: f16, confidence: proven }
      - { for: [wind, Short], stored: "u8[2]", integers: true, confidence: proven }

- file: FF*8 CDCCCC3D 01 00 01
  model: { big: 18446744073709551615 }
  findings: ["found 0xFFFFFFFFFFFFFFFF, expected `big < 100`"]
  edits:
    - { set: { /big: 5, /tenth: 0.5 }, file: 05 00*7 0000003F 00 01 00 }
- file: 05 00*7 0000003F 00 01 00
  model: { big: 5, tenth: 0.5 }
  findings: [tenth]
  edits:
    - { set: { /big: 9223372036854775808, /tenth: 0.1 }, file: 00*7 80 CDCCCC3D 01 00 01 }

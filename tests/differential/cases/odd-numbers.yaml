- file: 010280 FEFFFF 003E 00 FD  FFFF7F 000080
  model: { unsigned: 0x800201, signed: -2, half: 1.5, narrow: -3, samples: [8388607, -8388608] }
  edits:
    - { set: { /wide: true, /half: -2.0, /samples: [-1] }, file: 010280 FEFFFF 00C0 01 FDFFFFFF  FFFFFF }
    - { set: { /narrow: 128 }, error: "narrow: 128 does not fit" }
    - { set: { /unsigned: 0x1000000 }, error: does not fit }
    - { set: { /samples: [8388608] }, error: does not fit }

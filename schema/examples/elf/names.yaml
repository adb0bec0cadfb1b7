enums:
  class:
    type: u8
    values:
      - { value: 1, name: elf32, confidence: observed }
      - { value: 2, name: elf64, confidence: observed }
  data_encoding:
    type: u8
    values:
      - { value: 1, name: little, confidence: observed }
      - { value: 2, name: big,    confidence: observed }
  file_kind:
    type: u16
    values:
      - { value: 1, name: relocatable, confidence: observed }
      - { value: 2, name: executable,  confidence: observed }
      - { value: 3, name: shared,      confidence: observed }
      - { value: 4, name: core,        confidence: sourced, source: gabi }
  segment_kind:
    type: u32
    values:
      - { value: 0, name: "null",          confidence: sourced, source: gabi }
      - { value: 1, name: load,            confidence: observed }
      - { value: 2, name: dynamic,         confidence: observed }
      - { value: 3, name: interpreter,     confidence: observed }
      - { value: 4, name: note,            confidence: observed }
      - { value: 6, name: program headers, confidence: observed }
      - { value: 7, name: thread local,    confidence: observed }
  section_kind:
    type: u32
    values:
      - { value: 0,  name: "null",                   confidence: observed }
      - { value: 1,  name: program bits,             confidence: observed }
      - { value: 2,  name: symbols,                  confidence: observed }
      - { value: 3,  name: strings,                  confidence: observed }
      - { value: 4,  name: relocations with addends, confidence: observed }
      - { value: 5,  name: hash,                     confidence: observed }
      - { value: 6,  name: dynamic,                  confidence: observed }
      - { value: 7,  name: note,                     confidence: observed }
      - { value: 8,  name: no bits,                  confidence: observed }
      - { value: 9,  name: relocations,              confidence: observed }
      - { value: 11, name: dynamic symbols,          confidence: observed }
      - { value: 14, name: initializers,             confidence: observed }
      - { value: 15, name: finalizers,               confidence: observed }
      - { value: 17, name: group,                    confidence: sourced, source: gabi }

bits:
  access:
    type: u32
    values:
      - { mask: 0x1, name: execute, confidence: observed }
      - { mask: 0x2, name: write,   confidence: observed }
      - { mask: 0x4, name: read,    confidence: observed }
  section_flags:
    type: u64
    values:
      - { mask: 0x001, name: write,        confidence: observed }
      - { mask: 0x002, name: allocate,     confidence: observed }
      - { mask: 0x004, name: execute,      confidence: observed }
      - { mask: 0x010, name: merge,        confidence: observed }
      - { mask: 0x020, name: strings,      confidence: observed }
      - { mask: 0x040, name: info is link, confidence: observed }
      - { mask: 0x200, name: in group,     confidence: sourced, source: gabi }
      - { mask: 0x400, name: thread local, confidence: observed }
      - { mask: 0x800, name: compressed,   confidence: sourced, source: gabi }

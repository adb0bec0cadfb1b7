layoutc: 1
name: elf
title: ELF files
doc: Programs, shared libraries and object files, of 32 or 64 bits and in either byte order.
root: header
byte_order: [{ when: data == data_encoding::big, use: big }, { use: little }]
sources:
  gabi: { name: "System V Application Binary Interface, chapters 4 and 5", url: "https://www.sco.com/developers/gabi/latest/contents.html" }
files: [names.yaml]
pages: [overview.md]

records:
  header:
    doc: What the file is for, and where its two tables are.
    let:
      is_64: class == class::elf64
      address_bits: if is_64 then 64 else 32
    refuse:
      - { when: section_count == 0 && sections_offset != 0, says: "a file with 65,280 sections or more keeps their count elsewhere" }
      - { when: segment_count == 0xFFFF, says: "a file with 65,535 segments or more keeps their count elsewhere" }
      - { when: segment_count > 0 && segment_size != (if is_64 then 56 else 32), says: its program headers have another size }
      - { when: section_count > 0 && section_size != (if is_64 then 64 else 40), says: its section headers have another size }
    fields:
      - { offset: 0x00, size: 4, type: bytes, field: magic,           confidence: observed, value: "\x7FELF", required: true }
      - { offset: 0x04, size: 1, type: u8,    field: class,           confidence: observed, enum: class, allowed: [elf64, elf32], required: true }
      - { offset: 0x05, size: 1, type: u8,    field: data,            confidence: observed, enum: data_encoding, allowed: [little, big], required: true }
      - { offset: 0x06, size: 1, type: u8,    field: header version,  confidence: observed, value: 1 }
      - { offset: 0x07, size: 1, type: u8,    field: OS ABI,          confidence: sourced, source: gabi, doc: "The operating system whose extensions the file uses, or 0 for none." }
      - { offset: 0x08, size: 1, type: u8,    field: ABI version,     confidence: sourced, source: gabi }
      - { offset: 0x09, size: 7, type: bytes, field: reserved,        confidence: observed, value: 0 }
      - { offset: 0x10, size: 2, type: u16,   field: kind,            confidence: observed, enum: file_kind }
      - { offset: 0x12, size: 2, type: u16,   field: machine,         confidence: observed }
      - { offset: 0x14, size: 4, type: u32,   field: version,         confidence: observed, value: 1 }
      - { offset: 0x18, size: 8, type: u64,   field: entry point,     confidence: observed, width: address_bits }
      - { offset: next, size: 8, type: u64,   field: segments offset, confidence: observed, width: address_bits }
      - { offset: next, size: 8, type: u64,   field: sections offset, confidence: observed, width: address_bits }
      - { offset: next, size: 4, type: u32,   field: flags,           confidence: sourced, source: gabi, doc: The meaning depends on the machine. }
      - { offset: next, size: 2, type: u16,   field: header size,     confidence: observed, computed: if is_64 then 64 else 52 }
      - { offset: next, size: 2, type: u16,   field: segment size,    confidence: observed }
      - { offset: next, size: 2, type: u16,   field: segment count,   confidence: observed }
      - { offset: next, size: 2, type: u16,   field: section size,    confidence: observed }
      - { offset: next, size: 2, type: u16,   field: section count,   confidence: observed }
      - { offset: next, size: 2, type: u16,   field: names section,   confidence: observed, index: sections, none: 0 }
    links:
      segments: { at: segments_offset, absent: 0, count: segment_count, of: segment, section: segments }
      sections: { at: sections_offset, absent: 0, count: section_count, of: section, section: sections, align: address_bits / 8 }

  segment:
    doc: A program header, which tells the loader about a range of the file.
    fields:
      - { offset: 0x00, size: 4, type: u32, field: kind,             confidence: observed, enum: segment_kind }
      - { offset: 0x04, size: 4, type: u32, field: access 64,        confidence: observed, when: file.is_64, enum: access }
      - { offset: next, size: 8, type: u64, field: offset,           confidence: observed, width: file.address_bits, pins: file, pinned_size: stored_size }
      - { offset: next, size: 8, type: u64, field: address,          confidence: observed, width: file.address_bits }
      - { offset: next, size: 8, type: u64, field: physical address, confidence: sourced, source: gabi, width: file.address_bits }
      - { offset: next, size: 8, type: u64, field: stored size,      confidence: observed, width: file.address_bits }
      - { offset: next, size: 8, type: u64, field: memory size,      confidence: observed, width: file.address_bits }
      - { offset: next, size: 4, type: u32, field: access 32,        confidence: observed, when: "!file.is_64", enum: access }
      - { offset: next, size: 8, type: u64, field: alignment,        confidence: observed, width: file.address_bits }

  section:
    doc: A section header, which tells the linker about a range of the file.
    let:
      is_stored: kind != section_kind::null && kind != section_kind::no_bits
    fields:
      - { offset: 0x00, size: 4, type: u32, field: name,       confidence: observed, doc: "An offset into the [section of names](field:header.names_section)." }
      - { offset: 0x04, size: 4, type: u32, field: kind,       confidence: observed, enum: section_kind }
      - { offset: 0x08, size: 8, type: u64, field: flags,      confidence: observed, width: file.address_bits, enum: section_flags }
      - { offset: next, size: 8, type: u64, field: address,    confidence: observed, width: file.address_bits }
      - { offset: next, size: 8, type: u64, field: offset,     confidence: observed, width: file.address_bits }
      - { offset: next, size: 8, type: u64, field: size,       confidence: observed, width: file.address_bits }
      - { offset: next, size: 4, type: u32, field: link,       confidence: observed, index: sections, none: 0, doc: A related section. The kind says which. }
      - { offset: next, size: 4, type: u32, field: info,       confidence: sourced, source: gabi, doc: Its meaning depends on the kind. }
      - { offset: next, size: 8, type: u64, field: alignment,  confidence: observed, width: file.address_bits }
      - { offset: next, size: 8, type: u64, field: entry size, confidence: observed, width: file.address_bits }
    links:
      content:
        at: offset
        size: size
        when: is_stored
        section: contents
        align: max(alignment, 1)
        on: kind
        cases:
          strings: { is: strings, of: string, size: rest }

  string:
    doc: An entry of a string table.
    fields:
      - { offset: 0, size: varies, type: text, field: text, confidence: observed }

layout:
  doc: Linkers choose their own order, so any order is accepted.
  checked_when: false
  confidence: observed
  sections: { segments: {}, contents: {}, sections: {} }

claims:
  first_section_is_null:
    says: The first section header is of the null kind.
    when: section_count > 0
    holds: sections[0].kind == section_kind::null
    confidence: observed
  loads_are_congruent:
    says: A loaded segment's offset and address are equal, modulo its alignment.
    each: segment
    when: kind == segment_kind::load && alignment > 1
    holds: offset % alignment == address % alignment
    confidence: observed

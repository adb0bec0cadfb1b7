layoutc: 1
name: tpf
title: TPF texture packages
doc: FromSoftware's packages of named textures, each a DDS file on PC.
root: header
text: [{ when: name_encoding == 1, use: utf16 }, { use: shift_jis }]

games:
  dark-souls: Dark Souls
  dark-souls-2: Dark Souls II
  bloodborne: Bloodborne
  dark-souls-3: Dark Souls III
  sekiro: Sekiro
  elden-ring: Elden Ring
  armored-core-6: Armored Core 6
  nightreign: Nightreign
subject: [sekiro, elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The PC layout, its levels and the figures for whole installs." }
  sfn:  { name: SoulsFormatsNEXT, url: "https://github.com/soulsmods/SoulsFormatsNEXT", doc: "The platform and format codes, as the engine wiki reports them." }
published_by: wiki

pages: [package.md]

records:
  header:
    doc: Counts the textures, and says which platform they are for.
    size: 16
    population: { sekiro: 14481, elden-ring: 274440 }
    fields:
      - { offset: 0x00, size: 4, type: char, field: magic,         confidence: proven, value: "TPF\0", required: true }
      - { offset: 0x04, size: 4, type: u32,  field: data size,     confidence: proven, computed: "sum(textures, len(it.data))", checked_when: false,
          doc: "The sum of the textures' data lengths. Some tools also count the padding before the data, so another value is not a finding." }
      - { offset: 0x08, size: 4, type: u32,  field: texture count, confidence: proven }
      - { offset: 0x0C, size: 1, type: u8,   field: platform,      confidence: sourced, source: sfn, enum: platform }
      - { offset: 0x0D, size: 1, type: u8,   field: flags,         confidence: unknown, allowed: [3, 0, 1, 2], doc: 3 in Sekiro and Elden Ring. }
      - { offset: 0x0E, size: 1, type: u8,   field: name encoding, confidence: proven, default: 1,
          doc: "1 for UTF-16. With any other value the names are byte strings, which this schema reads as Shift-JIS." }
      - { offset: 0x0F, size: 1, type: u8,   field: reserved,      confidence: proven, value: 0 }
    refuse:
      - { when: "platform != platform::pc && platform != platform::ps4", says: "this package is for a console whose records the schema does not describe" }
    links:
      textures: { count: texture_count, of: texture, doc: "The textures. Their records differ in size, so they are read in order." }

  texture:
    doc: One named texture.
    population: { sekiro: 30613, elden-ring: 301807 }
    fields:
      - { offset: 0x00, size: 4, type: u32, field: data offset,  confidence: proven }
      - { offset: 0x04, size: 4, type: u32, field: data length,  confidence: proven }
      - { offset: 0x08, size: 1, type: u8,  field: format code,  confidence: sourced, source: sfn,
          doc: "The pixel format, as a code of TPF's own. On PC the DDS header states the format more exactly." }
      - { offset: 0x09, size: 1, type: u8,  field: kind,         confidence: proven, enum: texture_kind }
      - { offset: 0x0A, size: 1, type: u8,  field: mip count,    confidence: proven, doc: The number of mipmap levels. }
      - { offset: 0x0B, size: 1, type: u8,  field: flags,        confidence: unknown, allowed: [0, 1, 0x80],
          doc: "0 in Sekiro. Elden Ring has 0x80 in the 221,796 textures of its environment maps, and 0 in the others." }
      - { offset: next, size: 2, type: u16, field: width,        confidence: observed, games: [bloodborne], when: &ps4 "file.platform == platform::ps4", doc: In pixels. }
      - { offset: next, size: 2, type: u16, field: height,       confidence: observed, games: [bloodborne], when: *ps4, doc: In pixels. }
      - { offset: next, size: 4, type: u32, field: unknown 10,   confidence: unknown, games: [bloodborne], when: *ps4, doc: 1 in the files that were measured. }
      - { offset: next, size: 4, type: u32, field: unknown 14,   confidence: unknown, games: [bloodborne], when: *ps4, doc: 13 in the files that were measured. }
      - { offset: next, size: 4, type: u32, field: name offset,  confidence: proven }
      - { offset: next, size: 4, type: u32, field: has metadata, confidence: proven, doc: 1 when a block of metadata follows the record. }
      - { offset: next, size: 4, type: u32, field: DXGI format,  confidence: observed, games: [bloodborne], when: *ps4,
          doc: "The pixel format, as Direct3D's `DXGI_FORMAT` numbers it." }
    links:
      metadata: { when: has_metadata != 0, of: metadata, confidence: &unused { sekiro: proven, elden-ring: observed },
        doc: Further data about the texture. No texture of Sekiro or Elden Ring has any. }
      name:     { at: name_offset, of: text, section: names, doc: "The name, with no folder or extension. A material's path names it by its stem." }
      data:     { at: data_offset, size: data_length, of: bytes, holds: file, named_by: name,
        section: data, align: "if file.platform == platform::ps4 then 16 else 1", doc: "A whole DDS file on PC. On the PlayStation 4, tiled blocks with no header." }

  metadata:
    doc: Words of unknown meaning that follow some textures' records.
    fields:
      - { offset: 0x00, size: 4,      type: u32,     field: identifier, confidence: unknown }
      - { offset: 0x04, size: 4,      type: u32,     field: length,     confidence: *unused, doc: The size of the words in bytes. }
      - { offset: 0x08, size: length, type: "u32[]", field: words,      confidence: unknown, doc: They need not be floats. }

enums:
  platform:
    doc: The platform that a package is for.
    type: u8
    values:
      - { value: 0, name: pc,  confidence: sourced, source: sfn }
      - { value: 4, name: ps4, confidence: observed, games: [bloodborne], doc: The PlayStation 4. }
  texture_kind:
    doc: The shape of a texture.
    type: u8
    values:
      - { value: 0, name: image,  confidence: proven }
      - { value: 1, name: cube,   confidence: proven }
      - { value: 2, name: volume, confidence: proven }

constants:
  ps4_tile_blocks:
    { value: 8, confidence: observed, games: [bloodborne], doc: "The width and height of a PlayStation 4 tile, in blocks of pixels." }

claims:
  data_is_dds:
    says: On PC a texture's data is a DDS file.
    each: texture
    when: file.platform == platform::pc
    holds: starts_with(data, "DDS ")
    confidence: proven
    published: { sekiro: 30613/30613, elden-ring: 301807/301807 }

layout:
  doc: >-
    The names follow the records, and the data follows the names. Sekiro and Elden Ring leave no gap, except after the names
    in Sekiro's debug font. Other games and tools may put zeros there.
  undescribed: movable
  confidence: proven
  checked_when: false
  sections:
    names: { doc: Each texture's name. }
    data:  { doc: Each texture's data. }

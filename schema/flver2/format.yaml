layoutc: 1
name: flver2
title: FLVER2 models
doc: FromSoftware's model format, with meshes, materials, a node tree and attachment points.
root: header
byte_order: [{ when: 'byte_order == "B\0"', use: big }, { use: little }]
text: [{ when: utf_16_strings, use: utf16 }, { use: shift_jis }]
version: version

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
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki" }
  sfn: { name: SoulsFormatsNEXT }
  smithbox: { name: Smithbox }
  rundevelopment: { name: RunDevelopment }
published_by: wiki

files: [header.yaml, meshes.yaml, vertices.yaml, materials.yaml, gx.yaml, gx-items.yaml, nodes.yaml, layout.yaml, constants.yaml]
pages: []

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
  wiki:
    name: The engine wiki
    url: https://github.com/Kalmarv/engine-wiki
    doc: The layouts, their levels, and every published figure. It measured whole installs of Sekiro and Elden Ring, and captured frames of both.
  sfn: { name: SoulsFormatsNEXT, doc: "The other games' versions, and the names of flags and of some fields." }
  smithbox: { name: Smithbox, doc: The names of the words in GX items. }
  rundevelopment: { name: RunDevelopment, doc: The layout of GXMD items. }
  survey: { name: A survey of public models, doc: "A script's measurements of models from public repositories, most of them from mods." }
published_by: wiki
contribute: >-
  The games keep their files in large archives, which layoutc does not open, so unpack those first. Leave the DCX and BND
  files as they are: the census reads the models inside them. Attach the report to an issue in this project's
  repository, and say which version of the game it is from.

files:
  - header.yaml
  - meshes.yaml
  - vertices.yaml
  - encodings.yaml
  - materials.yaml
  - gx.yaml
  - gx-items.yaml
  - nodes.yaml
  - layout.yaml
  - constants.yaml
  - claims/header.yaml
  - claims/order.yaml
  - claims/geometry.yaml
  - claims/nodes.yaml
  - claims/materials.yaml
  - claims/gx.yaml
  - claims/gx-values.yaml
  - claims/engine.yaml
  - questions.yaml
pages:
  - overview.md
  - reading.md
  - header.md
  - meshes.md
  - face-sets.md
  - vertices.md
  - nodes.md
  - space.md
  - materials.md
  - gx.md
  - gx-items.md
  - order.md
  - speedtree.md
  - versions.md
  - real-files.md
  - gpu.md
  - textures.md
  - open-questions.md

layoutc: 1
name: draw-param
title: Draw parameters
doc: The part of a PartsDrawParam row from which Elden Ring picks a model's level of detail.
root: row

games:
  elden-ring: Elden Ring
subject: [elden-ring]

sources:
  wiki: { name: The engine wiki, url: "https://github.com/Kalmarv/engine-wiki", doc: "The rule, as read from the game's code and tested on captured frames." }
published_by: wiki

files: [claims.yaml]
pages: [rule.md, evidence.md]

records:
  row:
    doc: >-
      The start of one row of the PartsDrawParam table. A row has no magic and is not a file: the caller takes its
      bytes from the game's params.
    partial: true
    size: 82
    fields:
      - { offset: 0x00, size: 4, type: f32, field: lv01 border,            confidence: observed, doc: The distance at which level 0 gives way to level 1. }
      - { offset: 0x04, size: 4, type: f32, field: lv01 play,              confidence: observed, doc: "The width of the fade, or of the hysteresis, at that border." }
      - { offset: 0x08, size: 4, type: f32, field: lv12 border,            confidence: observed, doc: Between levels 1 and 2. }
      - { offset: 0x0C, size: 4, type: f32, field: lv12 play,              confidence: observed }
      - { offset: 0x10, size: 4, type: f32, field: lv23 border,            confidence: observed, doc: Between levels 2 and 3. }
      - { offset: 0x14, size: 4, type: f32, field: lv23 play,              confidence: observed }
      - { offset: 0x18, size: 4, type: f32, field: lv34 border,            confidence: observed, doc: Between levels 3 and 4. }
      - { offset: 0x1C, size: 4, type: f32, field: lv34 play,              confidence: observed }
      - { offset: 0x20, size: 4, type: f32, field: lv45 border,            confidence: observed, doc: Between levels 4 and 5. }
      - { offset: 0x24, size: 4, type: f32, field: lv45 play,              confidence: observed }
      - { offset: 0x30, size: 4, type: u32, field: flags,                  confidence: observed, enum: row_flags }
      - { offset: 0x50, size: 1, type: u8,  field: LOD type,               confidence: observed,
          doc: "`lodType`: the row of LoadBalancerDrawDistScaleParam that scales the borders." }
      - { offset: 0x51, size: 1, type: i8,  field: shadow draw LOD offset, confidence: observed,
          doc: "`shadowDrawLodOffset`: added to the level in shadow views." }
    links:
      remainder: { size: rest, of: bytes, confidence: unknown, doc: "The rest of the row, which is not described." }

bits:
  row_flags:
    doc: The switches of a row. Only the first is described.
    type: u32
    values:
      - { mask: 0x1, name: enable cross fade, confidence: observed, doc: "`enableCrossFade`: levels fade into each other. Otherwise they switch with hysteresis." }

constants:
  coarsest_level:
    { value: 5, confidence: observed, doc: The highest level that the rule can give. }
  remembered_level_mask:
    { value: 3, confidence: observed, doc: The bits of a level that the game keeps from one frame to the next. }
  unscaled_border_level:
    { value: 4, confidence: observed, doc: "When hysteresis starts from this level, the first border is compared without the scale." }
  default_border_scale:
    { value: 1.0, confidence: observed, doc: The scale of the borders when the scale table has no row for the LOD type. }
  default_view_factor:
    { value: 1.0, confidence: observed, doc: The factor on the eye's distance that fits captured frames. }
  view_factor_degrees:
    { value: 21.5, confidence: inferred, doc: "The angle in `tan(fovY / 2) / tan(angle)`, the view factor that the code suggests." }
  last_lod_type:
    { value: 10, confidence: observed, doc: The last row of the scale table that serves model borders. }
  load_balancer_levels:
    { value: 21, confidence: observed, doc: "The scales in a row of the scale table, one for each level of the load balancer." }

claims:
  lod_rule:
    says: Elden Ring picks one level for each placed model and view, from the borders in its PartsDrawParam row.
    uncheckable: &code The game's executable, as the wiki read it.
    confidence: observed
  lod_scale_table:
    says: The borders' scale comes from LoadBalancerDrawDistScaleParam, and never from LoadBalancerNewDrawDistScaleParam_win64.
    doc: >-
      The code would switch tables only if a certain check gave something other than 1. That check sets its own word to 1
      on first use, nothing else refers to the word, and the other table's index lies past the game's list of params.
    uncheckable: *code
    confidence: observed
  lod_scale_is_steady:
    says: In the one area that was read, the load balancer's level does not move the borders.
    doc: >-
      For all 679 placements of `m60_42_36_00`, the scale row was missing or the same at every level. Rows 0 to 10 held
      1.0 throughout.
    uncheckable: The params and placements of one area.
    confidence: observed
  lod_rule_fits_frames:
    says: The level that Elden Ring draws is nearly always one that the rule allows at that distance.
    doc: >-
      Of 494 main-view G-buffer draws of a single asset instance, 470 were allowed. Nine more drew level 0 where the rule
      gave 2, from models that have no other level. Eight drew level 0 from 0.1 to 0.9 m beyond the end of a fade, with
      an alpha of 0.05 to 0.46; the test used the header's box, which is not the placed model's. Seven are unexplained:
      `AEG004_133` once, and `AEG030_578` six times, at level 1 from 72 to 75 m despite borders at 10 m and 40 m.
    uncheckable: &stormveil Four frames captured at the Stormveil gate.
    confidence: observed
  view_factor_is_one:
    says: A view factor of 1.0 fits the frames better than the one that their field of view gives.
    doc: >-
      As the factor went from 0.85 to 1.13, the allowed draws numbered 446, 455, 459, 478 (at 0.98), 470 (at 1.0), 467,
      463, 452 and 443. The formula gives 1.13 for these frames, which see 48.3° vertically (P11 = 2.246 in
      their projection).
    uncheckable: *stormveil
    confidence: observed
  fade_alphas_add_to_one:
    says: A fading model is drawn at both levels, with two values of `ditherFadeAlpha` that add up to 1.
    doc: >-
      That was so for all 44 pairs of face sets, and the coarser set was usually the more opaque. In the four frames whose rows were
      known, three instances were fading, all with cross-fade on: 0.7585 with 0.2414, 0.0543 with 0.9456, and 0.4645
      with 0.5354. Every other draw had alpha 1.
    uncheckable: Frames captured at the Stormveil gate.
    confidence: observed
  meshes_draw_only_the_level:
    says: A mesh draws its face set of the instance's level, or nothing.
    doc: >-
      Of 1,230 meshes of single instances, 1,188 had a set of that level. 730 of them drew it, and 458 were not drawn,
      perhaps because they were hidden or culled. None of the 42 without such a set drew another.
    uncheckable: *stormveil
    confidence: observed

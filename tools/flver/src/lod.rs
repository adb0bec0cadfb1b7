//! Which level of detail Elden Ring draws.
//!
//! The rule is Observed: it was read from the game's code and tested on captured frames. What picks Sekiro's level
//! is not known.

use draw_param::{COARSEST_LEVEL, REMEMBERED_LEVEL_MASK, UNSCALED_BORDER_LEVEL};
use flver2::Model;

use crate::Result;

/// The part of a PartsDrawParam row that picks a level.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawParams {
    /// The boundaries between levels 0 and 1, 1 and 2, and so on.
    pub boundaries: [Boundary; COARSEST_LEVEL as usize],
    /// Levels fade into each other. Otherwise they switch with hysteresis.
    pub cross_fade: bool,
    /// The row of the game's scale table that [`Sight::scale`] comes from.
    pub lod_type: u8,
    /// What shadow views add to the level.
    pub shadow_offset: i8,
}

/// The boundary between two levels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boundary {
    /// Its distance, before scaling.
    pub border: f32,
    /// The width of the fade or of the hysteresis, which is never scaled.
    pub play: f32,
}

/// How one view sees a placed model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// From the view's eye to the model's box in the world. See [`Bounds::distance`](crate::space::Bounds::distance).
    pub distance: f32,
    /// Multiplies the distance. What the game uses is not settled; 1.0 fits captured frames.
    pub view_factor: f32,
    /// Multiplies the borders: the scale table's entry, or 1.0 where it has no row for the LOD type.
    pub scale: f32,
    /// What [`Level::remembered`] gave for the main view in the frame before.
    pub remembered: u32,
}

/// The level to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// The level, from 0 for full detail.
    pub level: u32,
    /// How far the model has faded towards the next level, from 0 to 1.
    pub fade: f32,
}

impl Sight {
    /// A first sight from a distance, with the default factor and scale.
    pub fn at(distance: f32) -> Self {
        let (view_factor, scale) = (draw_param::DEFAULT_VIEW_FACTOR as f32, draw_param::DEFAULT_BORDER_SCALE as f32);
        Self { distance, view_factor, scale, remembered: 0 }
    }
}

impl DrawParams {
    /// Reads the bytes of a row. That the borders and play distances are floats is Inferred.
    pub fn parse(row: &[u8]) -> Result<Self> {
        let row = draw_param::Model::parse(row)?;
        let boundaries = [
            (row.lv01_border, row.lv01_play),
            (row.lv12_border, row.lv12_play),
            (row.lv23_border, row.lv23_play),
            (row.lv34_border, row.lv34_play),
            (row.lv45_border, row.lv45_play),
        ];
        Ok(Self {
            boundaries: boundaries.map(|(border, play)| Boundary { border, play }),
            cross_fade: row.flags.enable_cross_fade(),
            lod_type: row.lod_type,
            shadow_offset: row.shadow_draw_lod_offset,
        })
    }

    /// The level for a view (Observed).
    pub fn level(&self, sight: Sight) -> Level {
        let distance = sight.distance * sight.view_factor;
        if self.cross_fade {
            let level = self.last_crossed(distance, |_, Boundary { border, play }| sight.scale * border + play);
            let fade = self
                .boundaries
                .get(level as usize)
                .map_or(0.0, |next| (distance - sight.scale * next.border) / next.play);
            return Level { level, fade: if fade > 0.0 && fade < 1.0 { fade } else { 0.0 } };
        }
        let current = sight.remembered as usize;
        let level = self.last_crossed(distance, |index, Boundary { border, play }| match index {
            0 if current == UNSCALED_BORDER_LEVEL as usize => border,
            _ if index == current => sight.scale * border + play,
            _ if index + 1 == current => sight.scale * border - play,
            _ => sight.scale * border,
        });
        Level { level, fade: 0.0 }
    }

    /// The level for a shadow view, which measures its own distance: the offset is added, and the result is
    /// floored at 0 (Observed).
    pub fn shadow_level(&self, sight: Sight) -> u32 {
        self.level(sight).level.saturating_add_signed(self.shadow_offset.into())
    }

    /// The level beyond the farthest boundary that a distance has reached.
    fn last_crossed(&self, distance: f32, crossing: impl Fn(usize, Boundary) -> f32) -> u32 {
        let crossed = (0..self.boundaries.len()).rfind(|&index| distance >= crossing(index, self.boundaries[index]));
        crossed.map_or(0, |index| index as u32 + 1)
    }
}

impl Level {
    /// Each level that is drawn, with its alpha. In a fade there are two, whose alphas add up to 1 (Observed).
    pub fn draws(self) -> impl Iterator<Item = (u32, f32)> {
        [(self.level, 1.0 - self.fade), (self.level + 1, self.fade)].into_iter().filter(|&(_, alpha)| alpha > 0.0)
    }

    /// What the game keeps for the main view's next frame: the level's two low bits (Observed).
    pub fn remembered(self) -> u32 {
        self.level & REMEMBERED_LEVEL_MASK as u32
    }
}

/// The level that a model draws when asked for `level`: that one, or the coarsest it has if it has no face set of
/// that level (Observed). `None` for a model with no face set.
pub fn drawn_level(model: &Model, level: u32) -> Option<u32> {
    let sets = model.meshes.iter().flat_map(|mesh| &mesh.face_sets);
    let levels = sets.filter(|set| !set.flags.motion_blur()).map(|set| set.flags.lod());
    levels.max_by_key(|&present| (present == level, present))
}

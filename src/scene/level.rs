//! `[level]`, which makes a scene a board of the game.

use super::number::{Xy, is_default, whole};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// `[level]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// Where shots start.
    pub launcher: Xy,
    /// The shots that earn two stars; fewer earn three.
    #[serde(deserialize_with = "whole")]
    pub par: u32,
    /// Whether each shot starts at the speed at which the last one ended.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carry: bool,
    /// The colours of its floor, walls and bricks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub palette: Palette,
    /// What it should be hard to win without.
    pub feature: Option<Feature>,
}

impl Level {
    /// A level with no carried speed.
    pub fn new(launcher: DVec2, par: u32) -> Self {
        Self { launcher: Xy(launcher), par, carry: false, palette: Palette::default(), feature: None }
    }
}

/// A set of colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "each is its name")]
pub enum Palette {
    #[default]
    Night,
    Ember,
    Lagoon,
    Brass,
    Orchid,
    Frost,
}

/// The idea that a level is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    /// Bouncing off plain walls.
    Banks,
    /// Carried speed.
    Carry,
    /// The kickers.
    Kickers,
    /// The splitters.
    Splitters,
    /// The tanks.
    Tanks,
    /// The boosters.
    Boosters,
    /// The refills.
    Refills,
    /// Pegs, arcs and the round ends of thick walls.
    Curves,
    /// The walls' motion.
    Motion,
    /// The loose balls.
    Knocking,
    /// Gravity.
    Gravity,
    /// The walls' joints.
    Hinges,
    /// The ropes, rods and springs.
    Links,
}

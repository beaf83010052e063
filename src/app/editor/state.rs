//! What the editor has in hand, apart from the document.

use super::figure;
use super::item::Item;
use super::tools::Tool;
use crate::app::job::Job;
use crate::rules::Solution;
use crate::scene::Scene;
use bevy::math::DVec2;
use bevy::prelude::Resource;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Resource)]
pub struct Editor {
    pub tool: Tool,
    pub selection: BTreeSet<Item>,
    pub drag: Option<Drag>,
    /// The corners so far of a chain that is being drawn.
    pub chain: Vec<DVec2>,
    pub snap_to_grid: bool,
    pub snap_to_points: bool,
    /// The grid's spacing at the current zoom, in units.
    pub grid: f64,
    /// Whether the next change goes on with the last, as one step to undo.
    pub is_amending: bool,
    /// The level that is being solved, and the search.
    pub solving: Option<(Arc<Scene>, Job<Option<Solution>>)>,
    /// The scene that the last turn left, the point that it was about, and its items.
    pub turned: Option<(Arc<Scene>, DVec2, BTreeSet<Item>)>,
    /// What was last copied, from this scene or another.
    pub clipboard: Option<Scene>,
    /// Whether the panel has the game's tools, and not the others.
    pub shows_game_tools: bool,
}

pub struct Drag {
    pub purpose: DragPurpose,
    pub from: DVec2,
    /// Where the pointer has been, for a brush.
    pub stroke: Vec<DVec2>,
    /// The scene before it, whose points it snaps to.
    pub before: Arc<Scene>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DragPurpose {
    Draw,
    Move,
    /// Dragging the item's handle that has this number.
    Reshape(Item, usize),
    Marquee,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            tool: Tool::Select,
            selection: BTreeSet::new(),
            drag: None,
            chain: Vec::new(),
            snap_to_grid: true,
            snap_to_points: true,
            grid: 10.0,
            is_amending: false,
            solving: None,
            turned: None,
            clipboard: None,
            shows_game_tools: false,
        }
    }
}

impl Editor {
    /// Drops all but the clipboard and the panel's choices.
    pub fn let_go(&mut self) {
        let Self { snap_to_grid, snap_to_points, shows_game_tools, clipboard, .. } = std::mem::take(self);
        *self = Self { snap_to_grid, snap_to_points, shows_game_tools, clipboard, ..Self::default() };
    }

    /// The item that is selected, if it is the only one.
    pub fn only_item(&self) -> Option<Item> {
        self.selection.first().copied().filter(|_| self.selection.len() == 1)
    }

    /// The handles of the one selected item, while the Select tool is in use.
    pub fn handles(&self, scene: &Scene) -> Vec<DVec2> {
        match self.only_item() {
            Some(item) if self.tool == Tool::Select => figure::handles(scene, item, self.grid),
            _ => Vec::new(),
        }
    }

    /// In units. Even off the grid it is a tenth of that, so that saved numbers stay short.
    pub fn step(&self) -> f64 {
        if self.snap_to_grid { self.grid } else { self.grid / 10.0 }
    }

    /// The nearest corner within `range`, or else the nearest step.
    pub fn snap(&self, point: DVec2, range: f64, scene: &Scene) -> DVec2 {
        let of_walls = scene.barriers().flat_map(|(_, barrier)| barrier.points.iter().chain(&barrier.center));
        // A link is drawn to a ball's centre.
        let of_balls = scene.balls.iter().filter(|_| matches!(self.tool, Tool::Link(_))).map(|ball| &ball.position);
        let corners = of_walls.chain(of_balls).map(|corner| corner.0).chain(self.chain.iter().copied());
        let near = corners.filter(|corner| self.snap_to_points && corner.distance(point) < range);
        let nearest = near.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        // Adding zero turns -0 into 0.
        nearest.unwrap_or((point / self.step()).round() * self.step() + 0.0)
    }
}

//! The indexes that queries need beyond the walls' own. Each is built by the first query after a change.

use crate::physics::broad_phase::{Bvh, CandidatePairs, Grid};
use crate::physics::geometry::Bounds;
use crate::physics::model::{Ball, Layers, Wall, WallId};
use crate::physics::state::{Body, Collider, grid_sizing};
use std::sync::OnceLock;

#[derive(Default)]
pub(super) struct Lookup {
    pub balls: OnceLock<BallIndex>,
    pub loose_walls: OnceLock<ColliderIndex>,
    /// The closed sensors' boxes.
    pub regions: OnceLock<Bvh>,
}

impl Lookup {
    #[inline]
    pub fn clear(&mut self) {
        let is_built = self.balls.get().is_some() || self.loose_walls.get().is_some() || self.regions.get().is_some();
        if is_built {
            *self = Self::default();
        }
    }
}

pub(super) struct BallIndex {
    grid: Grid,
    pub largest_radius: f64,
}

impl BallIndex {
    pub fn new(bodies: &[Body]) -> Self {
        let mut grid = Grid::default();
        grid.reset(bodies.len(), false, || grid_sizing(bodies, 0.0));
        for (index, body) in bodies.iter().enumerate() {
            grid.insert(
                index,
                Layers::ALL,
                Bounds::around(body.position, body.radius),
                grid.level_for(2.0 * body.radius, 0).0,
            );
        }
        Self { grid, largest_radius: bodies.iter().map(|body| body.radius).fold(0.0, f64::max) }
    }

    pub fn of(balls: impl Iterator<Item = Ball>) -> Self {
        let body = |Ball { position, radius, .. }| Body { position, radius, ..Body::default() };
        Self::new(&balls.map(body).collect::<Vec<_>>())
    }

    /// Visits, perhaps more than once, every ball that may enter `bounds`.
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let mut found = CandidatePairs::new();
        self.grid.find(0, Layers::ALL, bounds, &mut found);
        for [_, ball] in found {
            visit(ball as usize);
        }
    }

    /// About the width of a common ball, or 0 if there are few.
    pub fn room(&self) -> f64 {
        self.grid.finest_room()
    }
}

/// Walls as they now stand, held still.
pub(super) struct ColliderIndex {
    colliders: Vec<Collider>,
    tree: Bvh,
}

impl ColliderIndex {
    pub fn new<'a>(walls: impl Iterator<Item = (WallId, &'a Wall)>) -> Self {
        let mut colliders = Vec::new();
        for (id, wall) in walls {
            Collider::cut(&Wall { velocity: Default::default(), spin: 0.0, ..wall.clone() }, id.0, |collider| {
                colliders.push(collider)
            });
        }
        let mut tree = Bvh::default();
        tree.rebuild(colliders.iter().map(|collider| collider.swept_bounds(0.0)).zip(0..));
        Self { colliders, tree }
    }

    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(&Collider)) {
        self.tree.query(bounds, &mut |number| visit(&self.colliders[number]));
    }
}

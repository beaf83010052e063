//! The indexes that queries need beyond the walls' own. Each is built by the first query after a change.

use crate::physics::ball::Ball;
use crate::physics::balls::Body;
use crate::physics::broad::{Found, Grid, Tree};
use crate::physics::geometry::Bounds;
use crate::physics::ids::WallId;
use crate::physics::piece::Piece;
use crate::physics::wall::Wall;
use std::sync::OnceLock;

#[derive(Default)]
pub(super) struct Lookup {
    pub balls: OnceLock<BallIndex>,
    pub loose_walls: OnceLock<PieceIndex>,
    /// The closed sensors' boxes.
    pub regions: OnceLock<Tree>,
}

pub(super) struct BallIndex {
    grid: Grid,
    pub largest_radius: f64,
}

impl BallIndex {
    pub fn new(bodies: &[Body]) -> Self {
        let mut grid = Grid::default();
        grid.reset(bodies, 0.0, false);
        for (index, body) in bodies.iter().enumerate() {
            grid.insert(index, Bounds::around(body.position, body.radius), grid.level_for(2.0 * body.radius, 0).0);
        }
        Self { grid, largest_radius: bodies.iter().map(|body| body.radius).fold(0.0, f64::max) }
    }

    pub fn of(balls: impl Iterator<Item = Ball>) -> Self {
        let body = |Ball { position, radius, .. }| Body { position, radius, ..Body::default() };
        Self::new(&balls.map(body).collect::<Vec<_>>())
    }

    /// Visits, perhaps more than once, every ball that may enter `bounds`.
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let mut found = Found::new();
        self.grid.find(0, bounds, &mut found);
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
pub(super) struct PieceIndex {
    pieces: Vec<Piece>,
    tree: Tree,
}

impl PieceIndex {
    pub fn new<'a>(walls: impl Iterator<Item = (WallId, &'a Wall)>) -> Self {
        let mut pieces = Vec::new();
        for (id, wall) in walls {
            Piece::cut(&Wall { velocity: Default::default(), spin: 0.0, ..wall.clone() }, id.0, |piece| {
                pieces.push(piece)
            });
        }
        let mut tree = Tree::default();
        tree.rebuild(pieces.iter().map(|piece| piece.swept_bounds(0.0)).zip(0..));
        Self { pieces, tree }
    }

    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(&Piece)) {
        self.tree.query(bounds, &mut |number| visit(&self.pieces[number]));
    }
}

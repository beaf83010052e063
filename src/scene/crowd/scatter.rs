//! Finding gaps for a crowd where no grid has enough clear cells: among other balls, or with very mixed sizes.

use crate::physics::Ball;
use crate::physics::geometry::Bounds;
use bevy::math::{DVec2, I64Vec2, dvec2, i64vec2};
use fnv::FnvHashMap;
use rand::{Rng, RngExt};

/// The most tests of a place or of a neighbour for each ball, and more for any crowd. They fill about two fifths of a box.
const MOST_TESTS_A_BALL: usize = 200;
const MOST_SPARE_TESTS: usize = 200_000;

/// The balls that have found their places, in square cells.
struct Placed {
    /// It is that of the widest ball, so a ball can touch only those in the nine cells around it.
    cell_width: f64,
    cells: FnvHashMap<I64Vec2, Vec<(DVec2, f64)>>,
}

impl Placed {
    fn cell_of(&self, position: DVec2) -> I64Vec2 {
        (position / self.cell_width).floor().as_i64vec2()
    }

    fn add(&mut self, ball: &Ball) {
        self.cells.entry(self.cell_of(ball.position)).or_default().push((ball.position, ball.radius));
    }

    /// The centres and radii of those that a ball here could touch.
    fn around(&self, position: DVec2) -> impl Iterator<Item = &(DVec2, f64)> {
        let middle = self.cell_of(position);
        let cells = (0..9).map(move |index| middle.saturating_add(i64vec2(index % 3 - 1, index / 3 - 1)));
        cells.filter_map(|cell| self.cells.get(&cell)).flatten()
    }
}

/// Moves each ball that is not clear, or is on another, to a random place in the box where it is neither.
/// The largest go first. Returns nothing if some ball finds no such place.
pub fn scatter(
    mut balls: Vec<Ball>,
    within: Bounds,
    random: &mut impl Rng,
    is_clear: impl Fn(&Ball) -> bool,
) -> Option<Vec<Ball>> {
    let mut tests_left = MOST_TESTS_A_BALL * balls.len() + MOST_SPARE_TESTS;
    let mut by_size: Vec<&mut Ball> = balls.iter_mut().collect();
    by_size.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut placed = Placed { cell_width: 2.0 * by_size.first()?.radius, cells: FnvHashMap::default() };
    for ball in by_size {
        loop {
            let mut tests = 1;
            let is_on_another = placed.around(ball.position).any(|&(center, radius)| {
                tests += 1;
                center.distance(ball.position) < radius + ball.radius
            });
            tests_left = tests_left.checked_sub(tests)?;
            if !is_on_another && is_clear(ball) {
                break;
            }
            let room = (within.size() - 2.0 * ball.radius).max(DVec2::ZERO);
            ball.position = within.center() + room * (dvec2(random.random(), random.random()) - 0.5);
        }
        if ball.radius > 0.0 {
            placed.add(ball);
        }
    }
    Some(balls)
}

//! What touches what between frames, for many bodies at once.

use super::World;
use crate::physics::broad_phase::{BATCH_SIZE, Batch, CandidatePairs, Discs, Grid, ones, which};
use crate::physics::geometry::Bounds;
use crate::physics::model::{Layers, WallId};
use crate::physics::state::{Body, Collider, grid_sizing};
use crate::physics::tolerance::{NEAR_TOUCH, PARTED};

/// Two things that are no more than [`PARTED`] apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nearness {
    /// They are near enough for a touch to last.
    Near,
    /// They are near enough for a touch to start.
    Touching,
}

impl Nearness {
    /// For a gap between things of this size.
    #[inline(always)]
    fn of(gap: f64, size: f64) -> Option<Self> {
        (gap <= PARTED * size).then_some(if gap <= NEAR_TOUCH * size { Self::Touching } else { Self::Near })
    }
}

/// Memory for finding near pairs, which is worth keeping from frame to frame.
#[derive(Default)]
pub struct PairSearch {
    grid: Grid,
    batch: Box<Batch>,
    found: CandidatePairs,
}

impl PairSearch {
    /// Enters the batch of balls that begins at `first`. The `watched` ones look for neighbours, and the others are
    /// only stored.
    fn enter(&mut self, world: &World, first: usize, wanted: u64, looks: bool) {
        let Self { grid, batch, found } = self;
        let bodies = &world.balls.bodies[first..world.balls.len().min(first + BATCH_SIZE)];
        let reach = |body: &Body| body.radius * (1.0 + PARTED);
        let mut discs = Discs::default();
        for (at, body) in bodies.iter().enumerate() {
            discs.set(at, body.position - grid.origin(), reach(body));
        }
        let solid = batch.begin_around(first, wanted & which(bodies, |body| !body.ignores_own_kind()), &discs);
        for at in ones(wanted & !batch.place(solid, grid)) {
            let bounds = Bounds::around(bodies[at].position, reach(&bodies[at]));
            let layers = world.balls.details[first + at].layers;
            if looks {
                grid.find(first + at, layers, bounds, found);
            }
            grid.insert(first + at, layers, bounds, grid.level_for(bounds.size().x, 0).0);
        }
        if !looks {
            return grid.insert_batch(batch);
        }
        loop {
            grid.enter_batch(batch, found);
            let Some(crowded) = batch.pop() else { break };
            grid.enter_at(crowded, usize::MAX, found);
        }
    }
}

/// These name balls by their places in [`World::balls`]. They may visit a pair more than once.
impl World {
    /// Visits each pair of near balls of which at least one is watched.
    pub(crate) fn near_pairs(
        &self,
        watched: &[bool],
        search: &mut PairSearch,
        mut visit: impl FnMut([usize; 2], Nearness),
    ) {
        let bodies = &self.balls.bodies;
        search.grid.reset(bodies.len(), false, || grid_sizing(bodies, 0.0));
        for looks in [false, true] {
            for (number, watched) in watched.chunks(BATCH_SIZE).enumerate() {
                let wanted = which(watched, |&is_watched| is_watched == looks);
                if wanted != 0 {
                    search.enter(self, number * BATCH_SIZE, wanted, looks);
                }
                for pair in search.found.drain(..) {
                    let [a, b] = pair.map(|index| index as usize);
                    let gap = bodies[a].position.distance(bodies[b].position) - bodies[a].radius - bodies[b].radius;
                    if let Some(nearness) = Nearness::of(gap, bodies[a].radius.min(bodies[b].radius))
                        && self.balls.details[a].layers.meet(self.balls.details[b].layers)
                    {
                        visit([a, b], nearness);
                    }
                }
            }
        }
    }

    /// Visits each watched ball with each wall that it is near, and with each closed sensor that it is inside.
    pub(crate) fn walls_near_balls(&self, watched: &[bool], mut visit: impl FnMut(usize, WallId, Nearness)) {
        let bodies = self.balls.bodies.iter().enumerate();
        for (index, &Body { position, radius, .. }) in bodies.filter(|&(index, _)| watched[index]) {
            let layers = || self.balls.details[index].layers;
            self.colliders_near(Bounds::around(position, radius * (1.0 + PARTED)), Layers::ALL, |collider, wall| {
                if let Some(nearness) = nearness_to(collider, &self.balls.bodies[index])
                    && wall.layers.meet(layers())
                    && wall.faces(collider.part, position)
                {
                    visit(index, WallId(collider.wall as usize), nearness);
                }
            });
            if !self.walls.regions.is_empty() {
                self.regions_around(position, layers(), |region| visit(index, region, Nearness::Touching));
            }
        }
    }

    /// Visits the balls that are near a wall, or are inside it if it is a closed sensor.
    pub(crate) fn balls_near_wall(&self, id: WallId, mut visit: impl FnMut(usize, Nearness)) {
        let Some(wall) = self.wall(id) else { return };
        // The grid knows the balls' own boxes, and not how near each must be.
        let margin = PARTED * self.ball_index().largest_radius;
        Collider::cut(wall, id.0, |collider| {
            let bounds = collider.swept_bounds(0.0).grown(margin + PARTED * collider.size(0.0));
            self.balls_near(bounds, wall.layers, |index, ball| {
                let body = Body { position: ball.position, radius: ball.radius, ..Body::default() };
                if let Some(nearness) =
                    nearness_to(&collider, &body).filter(|_| wall.faces(collider.part, ball.position))
                {
                    visit(index, nearness);
                }
            });
        });
        if self.walls.regions.contains(&id.0) {
            let mut near = Vec::new();
            self.balls_near(wall.bounds(), wall.layers, |index, ball| near.push((index, ball.position)));
            let inside = wall.encloses_each(near.iter().map(|&(_, position)| position));
            for (&(index, _), _) in near.iter().zip(inside).filter(|&(_, is_inside)| is_inside) {
                visit(index, Nearness::Touching);
            }
        }
    }
}

fn nearness_to(collider: &Collider, body: &Body) -> Option<Nearness> {
    let gap = collider.curve.distance(body.position) - collider.half_width - body.radius;
    Nearness::of(gap, collider.size(body.radius))
}

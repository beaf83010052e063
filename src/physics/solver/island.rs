//! Islands: the sets of balls that are joined by slow contacts. They are found by union-find, each time that the solver
//! runs.

use super::Solver;
use super::contact::Contacts;
use super::search::BallView;
use super::substep::{Softness, Units};
use super::warm_start::BallCache;
use crate::physics::rolling::Track;
use crate::physics::state::{ActiveIsland, Drive, SolveTime, SolvedMotions, Timestep};
use crate::physics::tolerance::TANGENT;
use bevy::math::DVec2;
use std::hint::select_unpredictable;

/// In place of an island's number: for a ball that is not due, and for one that is due but touches nothing.
const NONE: u32 = u32::MAX;
const ALONE: u32 = NONE - 1;
/// Share of its smallest radius that sets the step of an island with uneven masses, where a light ball is soon sunk
/// into.
const UNEVEN_SIZE: f64 = 0.5;
/// What is known of a root, before its island has a number.
const IS_DUE: u32 = 1;
const TOUCHES: u32 = 2;

/// The least and the greatest of some numbers.
#[derive(Clone, Copy)]
pub struct Extent {
    pub least: f64,
    pub most: f64,
}

impl Default for Extent {
    fn default() -> Self {
        Self { least: f64::INFINITY, most: f64::NEG_INFINITY }
    }
}

impl Extent {
    #[inline(always)]
    fn include(&mut self, number: f64) {
        self.least = if number < self.least { number } else { self.least };
        self.most = if number > self.most { number } else { self.most };
    }
}

/// Sums over some balls, each weighted by its mass, as seen from one of them.
#[derive(Clone, Copy, Default)]
struct Moments {
    position: DVec2,
    momentum: DVec2,
    angular_momentum: f64,
    inertia: f64,
    twice_energy: f64,
}

impl Moments {
    #[inline(always)]
    fn add(&mut self, mass: f64, position: DVec2, velocity: DVec2) {
        self.position += position * mass;
        self.momentum += velocity * mass;
        self.angular_momentum += position.perp_dot(velocity) * mass;
        self.inertia += position.length_squared() * mass;
        self.twice_energy += velocity.length_squared() * mass;
    }

    /// The root mean square speed of these balls, once their sliding and turning as a whole is taken away.
    fn agitation(&self, mass: f64) -> f64 {
        let (center, velocity) = (self.position / mass, self.momentum / mass);
        let angular_momentum = self.angular_momentum / mass - center.perp_dot(velocity);
        let inertia = self.inertia / mass - center.length_squared();
        let turning = if inertia > 0.0 { angular_momentum * angular_momentum / inertia } else { 0.0 };
        (self.twice_energy / mass - velocity.length_squared() - turning).max(0.0).sqrt()
    }
}

/// Sums over the balls of an island that lean on something, as they end a step.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub mass: f64,
    /// The impulse of the walls, and of drag and braking.
    pub support: DVec2,
    /// Whether the motion of one has changed by more than a tremor.
    pub is_disturbed: bool,
    /// The square of the greatest speed, of all its balls.
    pub top_speed_squared: f64,
    /// The sum of those squares.
    pub speeds_squared: f64,
}

/// What is the same for all the constrained balls of an island.
#[derive(Clone, Copy)]
pub struct IslandResult {
    pub island: ActiveIsland,
    /// One over the seconds of its step.
    pub rate: f64,
    /// The acceleration that [`Totals::support`] gives it.
    pub support: DVec2,
    pub slop: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Island {
    /// Its ball with the lowest number.
    pub first: u32,
    pub size: u32,
    is_on_wall: bool,
    /// Whether it leans on a wall, or is braked.
    pub is_supported: bool,
    /// Whether another ball leaned on one of its balls in the last step.
    pub is_pressed: bool,
    /// Whether contacts constrained one of its balls in the last step.
    was_constrained: bool,
    /// Whether anything takes energy from it.
    pub is_lossy: bool,
    /// Whether a wall's friction acts on it.
    pub is_gripped: bool,
    /// The normal of one of the walls that it lies on.
    pub wall_normal: DVec2,
    /// Whether it lies on walls that are not all parallel.
    pub is_cornered: bool,
    pub is_on_moving_wall: bool,
    pub is_on_stalled_wall: bool,
    /// The motion of one of the walls that it lies on.
    wall_drive: Option<Drive>,
    /// Whether walls may squeeze it, because they do not all move alike or one of them has stalled.
    pub is_pinched: bool,
    /// The greatest speed of a wall where it touches the island.
    pub wall_speed: f64,
    /// The greatest speed at which a wall comes towards one of its balls.
    pub wall_advance: f64,
    /// Whether it has a joint or links, whether they lean on anything, and whether they move too fast for it to sleep.
    pub has_machine: bool,
    pub is_machine_held: bool,
    pub is_swinging: bool,
    /// Whether something holds one of its links out of its length, although the link pulls as hard as it can.
    pub is_strained: bool,
    /// Whether the solver takes it on. Otherwise its balls are left to the sweep.
    pub is_solved: bool,
    /// Whether its pairs are looked at one by one, to choose its substeps.
    pub is_inspected: bool,
    pub mass: f64,
    /// The velocity of its centre of mass.
    pub velocity: DVec2,
    /// The greatest acceleration that gravity or a force gives one of its balls.
    pub gravity: f64,
    /// The greatest acceleration that a turning, curved or advancing wall, or steering, gives one of its balls.
    pub added_pull: f64,
    /// The greatest [`BallCache::steering`] of its balls.
    pub steering: f64,
    /// Its smallest radius.
    pub radius: f64,
    pub timestep: Timestep,
    /// When its step ends, and in how many seconds.
    pub end: SolveTime,
    pub seconds: f64,
    /// How stiff its contacts are, as the angular frequency at which two of its balls would vibrate, in radians a
    /// second.
    pub frequency: f64,
    /// If the frequency has fallen sharply since the last step, the factor by which the warm start must be scaled down.
    pub load_scale: Option<f32>,
    /// The share of its walls' loads that is kept for the next step. A load that was found in very short substeps may be
    /// the tail of a hit, and would give far too great an impulse in a longer one.
    pub lasting_share: f32,
    /// How many times heavier a joint is than a ball that it may press against some other wall, or 0 if there is no such ball.
    pub joint_ratio: f64,
    /// The greatest [`BallCache::load`](super::warm_start::BallCache::load) of its balls.
    pub load: f64,
    /// The greatest [`BallCache::overlap`] of its balls, and the greatest [`BallCache::slippery_overlap`].
    pub overlap: f64,
    pub slippery_overlap: f64,
    /// Steps for which it has been settling.
    pub settling: u8,
    /// The least frequency that its impacts call for.
    pub impact_frequency: f64,
    /// The fastest that two of its balls close, if it is a row or its masses are uneven.
    pub closing: f64,
    pub softness: Softness,
    pub masses: Extent,
    /// The range of its balls' centres, measured at right angles to the world's gravity.
    pub breadth: Extent,
    /// Whether the world has gravity, so that the breadth has a direction.
    pub has_down: bool,
    /// The sum of its balls' radii.
    pub radii: f64,
    /// About the most by which two of its balls' velocities differ.
    pub top_speed: f64,
    /// The root mean square of its balls' speeds, beyond its sliding and turning as a whole.
    pub agitation: f64,
    moments: Moments,
    /// Steps for which all its balls have been nearly still.
    pub calm: u8,
    pub group: Option<u32>,
    pub units: Units,
    /// Sums over its balls at the end of the step.
    pub totals: Totals,
    pub result: Option<IslandResult>,
}

#[derive(Clone, Default)]
pub struct Islands {
    /// For each ball, its parent in a forest.
    parents: Vec<u32>,
    /// One ball of each island whose step is under way.
    constrained_balls: Vec<u32>,
    /// The balls of the islands that are due to be solved now, in order of index. The solver spends nothing on other
    /// balls.
    pub members: Vec<u32>,
    /// For each ball, the number of its island, if that is due.
    numbers: Vec<u32>,
    pub all: Vec<Island>,
}

impl Islands {
    #[inline(never)]
    pub fn gather(&mut self, observed: &[BallView], contacts: &Contacts, solved: &SolvedMotions) {
        self.parents.clear();
        self.parents.extend(0..observed.len() as u32);
        for pair in &contacts.pairs {
            join(&mut self.parents, pair.ball, pair.other);
        }
        for &[ball, other] in &contacts.ties {
            join(&mut self.parents, ball, other);
        }
        if !solved.is_empty() {
            self.join_constrained(solved);
        }
        self.number(observed, contacts);
    }

    /// A step that is under way can be cut short only for all its balls at once, or its impulses would not balance.
    fn join_constrained(&mut self, solved: &SolvedMotions) {
        self.constrained_balls.clear();
        self.constrained_balls.resize(solved.island_count(), NONE);
        for ball in 0..self.parents.len() as u32 {
            let Some(ActiveIsland(island)) = solved.island_of(ball as usize) else { continue };
            let earlier = std::mem::replace(&mut self.constrained_balls[island as usize], ball);
            if earlier != NONE {
                join(&mut self.parents, earlier, ball);
            }
        }
    }

    fn number(&mut self, observed: &[BallView], contacts: &Contacts) {
        self.numbers.clear();
        self.numbers.resize(observed.len(), 0);
        let (parents, numbers) = (&mut self.parents[..observed.len()], &mut self.numbers[..observed.len()]);
        for contact in &contacts.on_walls {
            numbers[contact.ball as usize] = TOUCHES;
        }
        for linkage in &contacts.linkages {
            numbers[linkage.ball as usize] = TOUCHES;
        }
        // Parents come before their children, so one pass finds every root.
        for (ball, observed) in observed.iter().enumerate() {
            let root = parents[parents[ball] as usize] as usize;
            parents[ball] = root as u32;
            numbers[root] |= (IS_DUE * u32::from(observed.is_due)) | (TOUCHES * u32::from(root != ball));
        }
        self.members.clear();
        self.all.clear();
        for (ball, &root) in parents.iter().enumerate() {
            numbers[ball] = match numbers[root as usize] {
                number if root as usize != ball => number,
                IS_DUE => ALONE,
                0 | TOUCHES => NONE,
                _ => {
                    self.all.push(Island { first: root, radius: f64::INFINITY, calm: u8::MAX, ..Island::default() });
                    self.all.len() as u32 - 1
                }
            };
            if numbers[ball] != NONE {
                self.members.push(ball as u32);
            }
        }
    }

    #[inline(always)]
    pub fn is_due(&self, ball: u32) -> bool {
        self.numbers[ball as usize] != NONE
    }

    /// A ball's island, if that is due and the ball touches anything.
    #[inline(always)]
    pub fn get_mut(&mut self, ball: u32) -> Option<&mut Island> {
        self.all.get_mut(self.numbers[ball as usize] as usize)
    }

    /// The island of a member.
    #[inline(always)]
    pub fn of(&self, ball: u32) -> &Island {
        &self.all[self.numbers[ball as usize] as usize]
    }

    #[inline(always)]
    pub fn of_mut(&mut self, ball: u32) -> &mut Island {
        &mut self.all[self.numbers[ball as usize] as usize]
    }

    /// Visits each member that touches anything, with its island.
    #[inline(always)]
    pub fn for_each(&mut self, mut visit: impl FnMut(usize, &mut Island)) {
        for &member in &self.members {
            if let Some(island) = self.all.get_mut(self.numbers[member as usize] as usize) {
                visit(member as usize, island);
            }
        }
    }
}

impl Solver<'_> {
    /// Sums up each island's balls and walls, and decides the length of its step.
    #[inline(never)]
    pub(super) fn describe_islands(&mut self, islands: &mut Islands, observed: &[BallView], contacts: &Contacts) {
        let down = self.interval.forces.gravity.normalize_or_zero();
        self.warm_start.balls.resize(self.balls.len(), Default::default());
        let greater = |a: f64, b: f64| if a > b { a } else { b };
        for ball in islands.members.iter().map(|&ball| ball as usize) {
            let Some(island) = islands.all.get_mut(islands.numbers[ball] as usize) else {
                self.begin_step(ball);
                continue;
            };
            let (body, detail, memory) =
                (&self.balls.bodies[ball], &self.balls.details[ball], &self.warm_start.balls[ball]);
            island.size += 1;
            island.is_pressed |= detail.pressed;
            island.was_constrained |= detail.constrained;
            island.is_supported |= self.interval.field(self.balls, ball).braking > 0.0;
            island.calm = island.calm.min(detail.calm);
            island.mass += detail.mass;
            island.masses.include(detail.mass);
            island.breadth.include(body.position.dot(down.perp()));
            island.radii += body.radius;
            island.radius = if body.radius < island.radius { body.radius } else { island.radius };
            let first = &self.balls.bodies[island.first as usize];
            let velocity = body.velocity - first.velocity;
            island.moments.add(detail.mass, body.position - first.position, velocity);
            island.top_speed = greater(velocity.x.abs() + velocity.y.abs(), island.top_speed);
            island.gravity = greater(self.interval.gravity(self.balls, ball), island.gravity);
            island.steering = greater(memory.steering.into(), island.steering);
            island.frequency += f64::from(memory.frequency) * detail.mass;
            island.load = greater(memory.load.into(), island.load);
            island.settling = island.settling.max(memory.settling);
            island.overlap = greater(memory.overlap.into(), island.overlap);
            island.slippery_overlap = greater(memory.slippery_overlap.into(), island.slippery_overlap);
            island.is_lossy |= observed[ball].is_damped;
            self.begin_step(ball);
        }
        for contact in contacts.on_walls.iter().filter(|contact| contact.is_slow) {
            let Some(island) = islands.get_mut(contact.ball) else { continue };
            let body = &self.balls.bodies[contact.ball as usize];
            let collider = &self.walls.colliders[contact.collider as usize];
            island.is_on_wall = true;
            island.is_cornered |= collider.bends() || island.wall_normal.perp_dot(contact.normal).abs() > TANGENT;
            island.wall_normal = contact.normal;
            island.is_gripped |= contact.friction > 0.0;
            island.is_supported = true;
            if contact.joint.is_none() {
                let has_stalled = self.walls.has_stalled(collider.wall);
                island.is_on_stalled_wall |= has_stalled;
                island.is_on_moving_wall |= collider.moves() || has_stalled;
                island.is_pinched |=
                    has_stalled || island.wall_drive.get_or_insert(collider.drive).differs(collider.drive);
            }
            if island.radius == 0.0 {
                island.radius = collider.fall_size(0.0);
            }
            if collider.bends()
                && let Some(track) =
                    Track::under(collider, body.position - contact.normal * contact.gap, body.radius, self.time)
            {
                island.added_pull = island.added_pull.max(track.here().heap_pull(collider, body.velocity));
            }
        }
        for island in &mut islands.all {
            island.added_pull = island.added_pull.max(island.steering);
            island.has_down = down != DVec2::ZERO;
            island.frequency /= island.mass;
            island.agitation = island.moments.agitation(island.mass);
        }
        self.describe_machines(islands, contacts);
        self.stall_if_squeezed(islands, contacts);
        self.note_wall_speeds(islands, contacts);
        for island in &mut islands.all {
            // A point can still be in the island of a joint that it has just left.
            if island.radius == 0.0 {
                island.radius = island.radii / f64::from(island.size);
            }
            let pull = island.gravity + island.added_pull;
            let has_pairs = island.size > 1 && island.radius > 0.0;
            let is_heap = has_pairs && island.is_supported && pull > 0.0;
            let has_contacts = has_pairs || island.is_on_wall;
            let leans = is_heap || has_contacts && (island.is_pressed || island.was_constrained);
            island.is_solved = if island.has_machine { island.is_machine_held } else { leans };
            island.velocity = self.balls.bodies[island.first as usize].velocity + island.moments.momentum / island.mass;
            island.timestep =
                self.interval.timestep(pull, if island.is_uneven() { UNEVEN_SIZE } else { 1.0 } * island.radius);
            // A run that comes late must not be left with next to no time.
            island.end =
                island.timestep.end_after(if self.balls.solve_lag == 0.0 { self.now } else { self.now.next() });
            island.seconds = (island.end.share() - self.now.share()) * self.interval.period - self.balls.solve_lag;
        }
    }

    #[inline(always)]
    fn begin_step(&mut self, ball: usize) {
        let memory = &mut self.warm_start.balls[ball];
        *memory = BallCache { resistance: memory.resistance, ..BallCache::default() };
        self.balls.begin_step(ball);
    }
}

/// The lower root becomes the parent of the other, and of both balls. Trees stay so flat that the loops seldom run.
#[inline(always)]
fn join(parents: &mut [u32], a: u32, b: u32) {
    let roots = [root(parents, a), root(parents, b)];
    let lower = roots[0].min(roots[1]);
    // A store to the root of a large island would make each join wait for the last.
    let higher = select_unpredictable(roots[0] == roots[1], a, roots[0].max(roots[1]));
    for ball in [higher, a, b] {
        parents[ball as usize] = lower;
    }
}

#[inline(always)]
fn root(parents: &mut [u32], ball: u32) -> u32 {
    let mut known = parents[parents[ball as usize] as usize];
    while parents[known as usize] != known {
        // Halving the path keeps the next search short.
        let above = parents[parents[known as usize] as usize];
        parents[known as usize] = above;
        known = above;
    }
    known
}

//! How balls are stored: in arrays without gaps, in the order in which they were added.
//!
//! Inside a frame, a ball is known by its *index* in those arrays. An index changes when an earlier ball is removed, so
//! only the ball's id is ever shown outside the physics.

use super::collider::Collider;
use super::field::Field;
use super::ids::Ids;
use super::links::Links;
use super::passage::{Passages, Passing};
use super::timestep::SolveTime;
use crate::physics::broad_phase::Bvh;
use crate::physics::geometry::Bounds;
use crate::physics::model::{Ball, BallId, Layers};
use crate::physics::tolerance::TOUCHING;
use bevy::math::DVec2;
use std::collections::{BTreeMap, BTreeSet};

/// What moves a ball in the current interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    /// It flies under gravity and drag.
    #[default]
    Free,
    /// It rolls or slides on one collider, its [`Detail::support`].
    Rolling,
    /// The contact solver decides its motion, because it leans on other balls or on several walls. It goes straight
    /// until the solver next runs.
    Constrained,
    /// It has jammed, and is fixed to a wall until the interval ends. It then has its velocity back.
    Parked,
    /// It lies in a heap that has come to rest, and is not moved.
    Asleep,
}

impl Motion {
    /// 1 for a free ball, and 0 for any other. It is a table, because a branch on this is unpredictable in a heap.
    #[inline(always)]
    pub fn falls(self) -> f32 {
        static FALLS: [f32; 5] = [1.0, 0.0, 0.0, 0.0, 0.0];
        FALLS[self as usize]
    }
}

/// The data that every frame reads for every ball. It fills one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Body {
    /// Its position and velocity at `clock`.
    pub position: DVec2,
    pub velocity: DVec2,
    /// The time of the ball's last change of course, in seconds into the interval.
    pub clock: f64,
    pub radius: f64,
    /// Counts the ball's changes of course. An event that was predicted for an older version is void.
    pub version: u32,
    /// The sweep ignores a hit that closes more slowly than this, and leaves it to the contact solver.
    pub slop: f32,
    /// The hits that the ball has taken in a row while hardly moving between them.
    pub futile_hits: u16,
    /// How many jams, and hits that lost energy to other balls, the ball has had in this step.
    pub losses: u8,
    /// How many legs of its path the ball has flown since its last change of course.
    pub legs: u8,
    /// How many times the ball has jammed against walls since it last made progress.
    pub jams: u8,
    pub motion: Motion,
    pub flags: Flags,
}

bitflags::bitflags! {
    /// What is unusual about a ball.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// It starts the frame inside another ball, and so meets only walls.
        const EMBEDDED = 1;
        /// It has an entry in [`Passages::walls`].
        const PASSING = 1 << 1;
        /// Its layers do not meet themselves.
        const IGNORES_OWN_KIND = 1 << 2;
        /// It may feel something other than the world's gravity and drag. Any other ball feels only those, until it
        /// reaches the edge of a zone.
        const VARIED = 1 << 3;
        /// It is a [sensor](Ball::sensor).
        const SENSOR = 1 << 4;
        /// It has been added or moved since the last frame, and has not yet bounced off a wall.
        const PLACED = 1 << 5;
        /// It has a link.
        const LINKED = 1 << 6;
        /// The sweep has called the contact solver for it, which must take on whatever it touches.
        const HANDED_OVER = 1 << 7;
    }
}

impl Body {
    /// Where its velocity alone takes it by `time`.
    #[inline]
    pub fn coasted(&self, time: f64) -> DVec2 {
        self.position + self.velocity * (time - self.clock)
    }

    /// Moves it on to `time`, where nothing acts but this gravity, and that only on a free ball.
    #[inline(always)]
    pub fn fall(&mut self, gravity: DVec2, time: f64) {
        let seconds = time - self.clock;
        self.position += self.velocity * seconds;
        if gravity != DVec2::ZERO {
            let falling = seconds * f64::from(self.motion.falls());
            self.position += gravity * (falling * falling / 2.0);
            self.velocity += gravity * falling;
        }
    }

    /// Whether it is swept against other balls.
    #[inline]
    pub fn meets_balls(&self) -> bool {
        self.radius > 0.0 && !self.flags.contains(Flags::EMBEDDED)
    }

    #[inline(always)]
    pub fn is_passing(&self) -> bool {
        self.flags.contains(Flags::PASSING)
    }

    #[inline(always)]
    pub fn ignores_own_kind(&self) -> bool {
        self.flags.contains(Flags::IGNORES_OWN_KIND)
    }

    #[inline(always)]
    pub fn is_varied(&self) -> bool {
        self.flags.contains(Flags::VARIED)
    }

    #[inline(always)]
    pub fn is_linked(&self) -> bool {
        self.flags.contains(Flags::LINKED)
    }

    /// Notes a change of course at `time`, which voids what was predicted for it.
    #[inline]
    pub fn restart(&mut self, time: f64) {
        self.clock = time;
        self.version = self.version.wrapping_add(1);
        self.legs = 0;
    }
}

/// The collider that a ball lies on, or last lay on.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    pub collider: u32,
    /// The collider that it lay on before that one, in the same frame.
    pub previous: u32,
    /// The last frame in which it touched, by [`Balls::frames`].
    pub frame: u32,
    /// Landings in a row in that frame, without progress.
    pub landings: u8,
}

impl Support {
    pub const NO_COLLIDER: u32 = u32::MAX;
}

impl Default for Support {
    fn default() -> Self {
        Self { collider: Self::NO_COLLIDER, previous: Self::NO_COLLIDER, frame: 0, landings: 0 }
    }
}

/// The data that is read only for a ball that hits or touches something. It fills one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Detail {
    pub spin: f64,
    pub mass: f64,
    pub layers: Layers,
    /// The island that it sleeps in, named by the id of one of its balls.
    pub island: u32,
    pub support: Support,
    /// Where the ball's roll and its planned wall hit are stored in this sweep, if it has them.
    pub roll: u32,
    pub touch: u32,
    /// Whether other balls lean on it.
    pub pressed: bool,
    /// Whether the solver moved it in the last step, and nothing has hit it since.
    pub constrained: bool,
    /// When it next needs the contact solver.
    pub due: SolveTime,
    /// The greatest acceleration that a turning or curved wall, or a game's steering, gave its island in the last step.
    pub added_pull: f32,
    /// Whether it has been in a heap, and so may keep a tremor of the solver's making.
    pub was_heaped: bool,
    /// Steps for which it has been nearly still.
    pub calm: u8,
    /// Hits that have added energy to it, or to a ball that then hit it.
    pub boosts: u8,
    pub refereed: bool,
}

/// What a ball has in place of the world's settings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Own {
    pub restitution: Option<f64>,
    pub friction: Option<f64>,
    pub drag: Option<f64>,
    pub force: DVec2,
}

impl Own {
    pub fn of(&Ball { restitution, friction, drag, force, .. }: &Ball) -> Self {
        Self { restitution, friction, drag, force }
    }

    #[inline(always)]
    pub fn has_forces(&self) -> bool {
        self.drag.is_some() || self.force != DVec2::ZERO
    }
}

#[derive(Clone, Debug, Default)]
pub struct Balls {
    pub bodies: Vec<Body>,
    pub details: Vec<Detail>,
    pub ids: Ids,
    /// The radians that each ball has turned in this frame. It is empty while no ball [may spin](Self::may_spin).
    pub turned: Vec<f64>,
    /// It stops at the last ball that has had any, so it is usually empty.
    pub own: Vec<Own>,
    /// What acts on each ball where it now is. It is empty unless the interval `is_varied`.
    pub fields: Vec<Field>,
    pub passages: Passages,
    pub links: Links,
    /// The balls that the frame's end removes, as they were when they were drained.
    pub drained: BTreeMap<usize, Ball>,
    /// The balls that a wall has stalled on. The next frame looks at these first.
    pub pinched: BTreeSet<BallId>,
    /// The solver's last run, and the earliest [`Detail::due`].
    pub last_solve: SolveTime,
    pub next_due: SolveTime,
    /// The seconds by which that run came after its time. Only one that the sweep called at once has any.
    pub solve_lag: f64,
    /// Islands that must wake before the next frame.
    pub disturbed: Vec<u32>,
    pub asleep: usize,
    /// Counts the frames, and wraps.
    pub frames: u32,
    /// Whether any ball was ever given a spin, or friction to give it one.
    pub may_spin: bool,
}

impl Balls {
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    #[inline(always)]
    pub fn id(&self, index: usize) -> BallId {
        if self.ids.are_indices() { BallId(index) } else { self.ids.all[index] }
    }

    #[inline(always)]
    pub fn index_of(&self, id: BallId) -> Option<usize> {
        self.ids.index_of(id)
    }

    /// Adds what a ball's spin turns it by in these seconds.
    #[inline(always)]
    pub fn turn(&mut self, index: usize, seconds: f64) {
        if let Some(turned) = self.turned.get_mut(index) {
            *turned += self.details[index].spin * seconds;
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Ball {
        let Body { position, velocity, radius, flags, .. } = self.bodies[index];
        let sensor = flags.contains(Flags::SENSOR);
        let Detail { spin, mass, layers, refereed, .. } = self.details[index];
        let Own { restitution, friction, drag, force } = self.own(index);
        Ball { position, velocity, spin, radius, mass, layers, sensor, refereed, restitution, friction, drag, force }
    }

    #[inline(always)]
    pub fn own(&self, index: usize) -> Own {
        self.own.get(index).copied().unwrap_or_default()
    }

    /// Adds a ball, and returns its index.
    pub fn add(&mut self, ball: Ball) -> usize {
        self.bodies.push(Body { flags: Flags::PLACED, ..Body::default() });
        self.details.push(Detail::default());
        self.ids.add();
        self.set(self.len() - 1, ball);
        if self.may_spin {
            self.turned.resize(self.len(), 0.0);
        }
        self.len() - 1
    }

    /// Replaces a ball, if it differs.
    #[inline(always)]
    pub fn edit(&mut self, index: usize, ball: Ball) {
        let old = self.get(index);
        let is_same_but_for_force = ball == Ball { force: ball.force, ..old };
        if is_same_but_for_force && ball.force == old.force {
            return;
        }
        // A ball that is steered in flight finds what it comes to lean on by hitting it, as under gravity.
        let is_flying = self.details[index].due == SolveTime::NEVER && old.velocity != DVec2::ZERO;
        match self.own.get_mut(index) {
            Some(own) if is_same_but_for_force && is_flying => own.force = ball.force,
            _ => self.set(index, ball),
        }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, ball: Ball) {
        self.disturb(index);
        let Ball { position, velocity, spin, radius, mass, layers, refereed, .. } = ball;
        let own = Own::of(&ball);
        self.may_spin |= spin != 0.0 || own.friction.is_some();
        if own != self.own(index) {
            self.own.resize(self.own.len().max(index + 1), Own::default());
            self.own[index] = own;
        }
        if position != self.bodies[index].position {
            self.bodies[index].flags.insert(Flags::PLACED);
        }
        self.bodies[index] = Body { position, velocity, radius, ..self.bodies[index] };
        self.bodies[index].flags.set(Flags::IGNORES_OWN_KIND, layers.ignores_own_kind());
        self.bodies[index].flags.set(Flags::SENSOR, ball.sensor);
        self.details[index] =
            Detail { spin, mass, layers, refereed, constrained: false, was_heaped: false, ..self.details[index] };
        self.ask_for_solver(index, SolveTime::FRAME_END);
    }

    /// Puts a ball somewhere else within a frame, without a sweep. That may be in another zone.
    pub fn jump(&mut self, index: usize, position: DVec2) {
        self.bodies[index].position = position;
        self.bodies[index].flags.set(Flags::VARIED, !self.fields.is_empty());
    }

    /// Has the contact solver look at a ball by this time.
    #[inline]
    pub fn ask_for_solver(&mut self, index: usize, due: SolveTime) {
        self.details[index].due = self.details[index].due.min(due);
        self.next_due = self.next_due.min(due);
    }

    /// Clears a ball's contact state and its counts of hits, as the solver starts a new step for it.
    #[inline(always)]
    pub fn begin_step(&mut self, index: usize) {
        let (body, detail) = (&mut self.bodies[index], &mut self.details[index]);
        body.slop = 0.0;
        body.losses = 0;
        body.futile_hits = 0;
        body.jams = 0;
        body.flags.remove(Flags::HANDED_OVER);
        if body.motion == Motion::Constrained {
            body.motion = Motion::Free;
        }
        detail.support.landings = 0;
        detail.pressed = false;
        detail.constrained = false;
        detail.due = SolveTime::NEVER;
        detail.added_pull = 0.0;
    }

    pub fn find_next_due(&mut self) {
        self.next_due = self.details.iter().map(|detail| detail.due).min().unwrap_or(SolveTime::NEVER);
    }

    /// Wakes a ball at once, and the rest of its island before the next frame.
    #[inline(always)]
    pub fn disturb(&mut self, index: usize) {
        if self.bodies[index].motion == Motion::Asleep {
            self.disturbed.push(self.details[index].island);
            self.wake(index);
        }
    }

    pub fn wake_disturbed(&mut self) {
        let mut islands = std::mem::take(&mut self.disturbed);
        self.wake_islands(&mut islands);
        islands.clear();
        self.disturbed = islands;
    }

    pub fn wake_islands(&mut self, islands: &mut [u32]) {
        if !islands.is_empty() {
            islands.sort_unstable();
            self.wake_where(|island| islands.binary_search(&island).is_ok());
        }
    }

    pub fn wake_all(&mut self) {
        self.wake_where(|_| true);
        for index in 0..self.len() {
            self.ask_for_solver(index, SolveTime::FRAME_END);
        }
    }

    /// Wakes the balls that overlap these boxes.
    pub fn wake_within(&mut self, boxes: &Bvh) {
        for index in 0..self.len() {
            let mut is_within = false;
            boxes.query(Bounds::around(self.bodies[index].position, self.bodies[index].radius), &mut |_| {
                is_within = true
            });
            if is_within {
                self.disturb(index);
                self.ask_for_solver(index, SolveTime::FRAME_END);
            }
        }
    }

    fn wake_where(&mut self, wanted: impl Fn(u32) -> bool) {
        for index in 0..if self.asleep > 0 { self.len() } else { 0 } {
            if self.bodies[index].motion == Motion::Asleep && wanted(self.details[index].island) {
                self.wake(index);
            }
        }
    }

    #[inline(never)]
    fn wake(&mut self, index: usize) {
        self.constrain(index);
        self.details[index].calm = 0;
        self.asleep -= 1;
    }

    /// Stops a ball, as one of the island that is named by this ball's id.
    pub fn put_to_sleep(&mut self, index: usize, island: BallId) {
        let (body, detail) = (&mut self.bodies[index], &mut self.details[index]);
        body.velocity = DVec2::ZERO;
        body.motion = Motion::Asleep;
        detail.spin = 0.0;
        detail.island = island.0 as u32;
        detail.due = SolveTime::NEVER;
        self.asleep += 1;
    }

    pub fn constrain(&mut self, index: usize) {
        self.bodies[index].motion = Motion::Constrained;
        self.ask_for_solver(index, SolveTime::FRAME_END);
    }

    /// Notes that the ball lies on this collider now.
    pub fn lay_on(&mut self, index: usize, collider: u32) {
        let support = &mut self.details[index].support;
        if support.frame != self.frames {
            support.previous = Support::NO_COLLIDER;
            support.landings = 0;
        }
        if support.collider != collider {
            support.previous = support.collider;
        }
        support.collider = collider;
        support.frame = self.frames;
    }

    /// Whether the ball meets the collider's layers, and is not passing through it.
    #[inline(always)]
    pub fn meets(&self, index: usize, collider: &Collider) -> bool {
        let passes = || self.passages.is_passing(index, collider);
        collider.layers.meet(self.details[index].layers) && !(self.bodies[index].is_passing() && passes())
    }

    /// Whether two balls' layers meet, they are not passing through each other, and no rod joins them.
    #[inline]
    pub fn meet(&self, a: usize, b: usize) -> bool {
        let are_one_body = self.bodies[a].is_linked() && self.links.has_rod(a, b);
        self.details[a].layers.meet(self.details[b].layers) && !self.passages.are_merged(a, b) && !are_one_body
    }

    /// Whether two balls [meet](Self::meet), and neither is a sensor.
    #[inline]
    pub fn can_push(&self, a: usize, b: usize) -> bool {
        !self.has_sensor([a, b]) && self.meet(a, b)
    }

    #[inline(always)]
    pub fn has_sensor(&self, [a, b]: [usize; 2]) -> bool {
        (self.bodies[a].flags | self.bodies[b].flags).contains(Flags::SENSOR)
    }

    /// Forgets the pairs that have passed through each other by this share of the frame.
    pub fn forget_parted_pairs(&mut self, t: f64) {
        self.passages.pairs.retain(|pair, since| {
            let [a, b] = pair.map(|ball| &self.bodies[ball]);
            *since = t;
            a.position.distance(b.position) <= (1.0 + TOUCHING) * (a.radius + b.radius)
        });
    }

    pub fn start_passing(&mut self, index: usize, passing: Passing) {
        self.bodies[index].flags.insert(Flags::PASSING);
        self.passages.walls.entry(index).or_default().push(passing);
    }

    /// Leaves a ball where it is, and out of everything's way, until the frame's end removes it.
    #[cold]
    pub fn drain(&mut self, index: usize) {
        self.drained.insert(index, self.get(index));
        self.details[index].layers = Layers::NONE;
        self.bodies[index].velocity = DVec2::ZERO;
        self.constrain(index);
    }

    /// Removes each ball whose new index is `None`.
    pub fn renumber(&mut self, numbers: &[Option<usize>]) {
        for index in (0..self.len()).filter(|&index| numbers[index].is_none()) {
            self.disturb(index);
        }
        close_up(&mut self.bodies, numbers);
        close_up(&mut self.details, numbers);
        close_up(&mut self.ids.all, numbers);
        self.ids.fill_cache();
        close_up(&mut self.turned, numbers);
        close_up(&mut self.own, numbers);
        self.passages.renumber(numbers);
        self.remove_loose_links();
    }
}

/// Removes each item whose ball has `None` for its new index.
pub fn close_up<T>(items: &mut Vec<T>, numbers: &[Option<usize>]) {
    let mut numbers = numbers.iter();
    items.retain(|_| numbers.next().is_some_and(Option::is_some));
}

//! Resting contacts, by warm-started sequential impulses with Coulomb friction.

use super::grips::WALL;
use super::{Contact, Scratch, Stage, stack};
use crate::physics::ball::Motion;
use crate::physics::ride::Track;
use crate::physics::tolerance::{LOADED, RESTING_MASS_RATIO, SLEEP_KICKS};
use bevy::math::DVec2;

/// Passes over the contacts: the fewest that let a deep heap settle, and more while they are cheap.
const LEAST_PASSES: usize = 9;
const MOST_PASSES: usize = 64;
const CHEAP_VISITS: usize = 30_000;
/// Times the speed of the walls it leans on that a group may gain, in the mean, in one step.
const MOST_GAIN: f64 = 3.0;

/// Share of their slack at which two balls, even head-on, close more slowly than that slack.
const QUIET_SHARE: f64 = 0.4;

/// A ball, or the bit of a wall that one touches.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Mover {
    velocity: DVec2,
    /// The speed of its rim, from spin.
    rim: f64,
    /// The mass that the solver uses.
    mass: f64,
}

/// What a ball's loaded contacts are with.
#[derive(Clone, Copy, Default)]
pub struct Loads {
    walls: u8,
    balls: bool,
}

impl Stage<'_> {
    /// Gives each ball its whole kick, and each contact its shares and its last load.
    #[inline(never)]
    pub(super) fn prepare(&mut self, Scratch { pairs, on_walls, groups, movers, .. }: &mut Scratch) {
        let (bodies, step, up) = (&self.balls.bodies, self.step, -self.step.settings.gravity.normalize_or_zero());
        let lapse = step.forces.lapse(step.seconds);
        movers.clear();
        for (index, (body, detail)) in bodies.iter().zip(&self.balls.details).enumerate() {
            let group = groups.of_mut(index);
            let lightest = if group.supported { group.heaviest / RESTING_MASS_RATIO } else { 0.0 };
            let velocity = body.velocity * lapse.decay + step.forces.gravity * lapse.coast;
            let mover = Mover { velocity, rim: detail.spin * body.radius, mass: detail.mass.max(lightest) };
            group.energy[0] += mover.energy(detail.mass);
            movers.push(mover);
        }
        for pair in pairs {
            let (a, b, group) = (pair.ball as usize, pair.other as usize, groups.of(pair.ball as usize));
            pair.rests &= group.rests;
            pair.share = movers[b].mass / (movers[a].mass + movers[b].mass);
            pair.lean = if group.supported && group.rests { pair.normal.dot(up) as f32 } else { 0.0 };
            pair.height = (bodies[a].position + bodies[b].position).dot(up);
            let (keeper, key) = pair.memory();
            pair.load = if pair.rests { self.grips.get(keeper, key) } else { DVec2::ZERO };
        }
        for contact in on_walls {
            let body = &bodies[contact.ball as usize];
            contact.rests &= groups.of(contact.ball as usize).rests;
            contact.load = self.grips.get(contact.ball as usize, contact.other | WALL);
            let piece = &self.walls.pieces[contact.other as usize];
            let mut velocity = piece.drive.velocity_at(body.position - contact.normal * body.radius, 0.0);
            if contact.rests
                && piece.bends()
                && let Some(track) = Track::under(piece, body.position - contact.normal * contact.gap, body.radius, 0.0)
            {
                let here = track.here();
                velocity += contact.normal * here.aim(body.velocity, piece.size(body.radius), step.seconds);
                let pull = if piece.swings() { here.acceleration.length() } else { here.bend(here.speed(body.velocity)) };
                self.balls.wall_pull = self.balls.wall_pull.max(pull);
            }
            movers.push(Mover { velocity, ..Mover::default() });
        }
    }

    #[inline(never)]
    pub(super) fn solve(&mut self, scratch: &mut Scratch) {
        let Scratch { pairs, on_walls, movers, .. } = scratch;
        let resting = pairs.partition_point(|pair| pair.rests);
        let (pairs, rate, friction) = (&mut pairs[..resting], self.step.rate, self.step.settings.friction);
        let passes = (CHEAP_VISITS / (resting + on_walls.len() + 1)).clamp(LEAST_PASSES, MOST_PASSES);
        self.budget.spent += ((resting + on_walls.len()) * (passes / 4 + 2)) as u64;
        let first_wall = self.balls.len();
        let (walls, balls) = (Some(first_wall), None);
        let warm = |contact: &mut Contact, a: &mut Mover, b: &mut Mover| contact.apply(a, b, contact.load);
        let relax = |contact: &mut Contact, a: &mut Mover, b: &mut Mover| contact.relax(a, b, rate, friction);
        sweep_over(movers, on_walls, walls, warm);
        sweep_over(movers, pairs, balls, warm);
        sweep_over(movers, on_walls, walls, relax);
        for _ in 0..passes {
            sweep_over(movers, pairs, balls, relax);
            sweep_over(movers, on_walls, walls, relax);
        }
        // The loads do not learn of this last pass, so they still converge, and then it does nothing.
        sweep_over(movers, pairs, balls, |pair, a, b| {
            if pair.lean != 0.0 {
                pair.prop_up(a, b, rate)
            }
        });
        sweep_over(movers, on_walls, walls, |contact, a, b| {
            a.velocity += contact.normal * positive(contact.excess(a, b, rate))
        });
        self.remember(scratch);
        self.apply(scratch);
    }

    #[inline(never)]
    fn remember(&mut self, Scratch { pairs, on_walls, loads, .. }: &mut Scratch) {
        let awake = self.balls.bodies.iter().enumerate().filter(|(_, body)| body.motion != Motion::Asleep);
        awake.for_each(|(index, _)| self.grips.forget(index));
        loads.clear();
        loads.resize(self.balls.len(), Loads::default());
        let loaded = |contact: &Contact| contact.rests && contact.load.x > LOADED * self.step.kick;
        for contact in on_walls.iter().filter(|contact| loaded(contact)) {
            self.grips.keep(contact.ball as usize, contact.other | WALL, contact.load);
            let loads = &mut loads[contact.ball as usize];
            loads.walls = loads.walls.saturating_add(1);
            self.balls.lay_on(contact.ball as usize, contact.other);
        }
        for pair in pairs.iter().filter(|pair| loaded(pair)) {
            let (keeper, key) = pair.memory();
            self.grips.keep(keeper, key, pair.load);
            (loads[pair.ball as usize].balls, loads[pair.other as usize].balls) = (true, true);
        }
    }

    #[inline(never)]
    fn apply(&mut self, Scratch { groups, movers, loads, pairs, .. }: &mut Scratch) {
        let step = self.step;
        let tremor = SLEEP_KICKS * step.kick;
        for (index, (mover, detail)) in movers.iter().zip(&self.balls.details).enumerate() {
            let group = groups.of_mut(index);
            group.energy[1] += mover.energy(detail.mass);
            group.disturbed |= !step.lossy && mover.velocity.distance(self.balls.bodies[index].velocity) > tremor;
        }
        let mut least_slack = f32::INFINITY;
        for (index, loads) in loads.iter().enumerate() {
            let (body, group) = (&mut self.balls.bodies[index], groups.of(index));
            if body.motion == Motion::Asleep {
                continue;
            }
            // The solver loses energy, so where nothing else does it holds only what stands still.
            let is_elastic = !step.lossy && !group.pressed && group.wall_speed == 0.0;
            let leans = loads.balls || loads.walls > 1 || loads.walls == 1 && group.pressed;
            let is_held = leans && !(is_elastic && group.disturbed);
            body.pressed = loads.balls && !is_elastic;
            self.balls.details[index].wedged = is_held && !loads.balls && loads.walls > 1 && step.kick > 0.0;
            if !is_held {
                continue;
            }
            // A stale warm start or evened-out masses must not add energy.
            let mut mover = movers[index];
            if group.energy[1] > group.energy[0] {
                let most = group.energy[0].sqrt() + MOST_GAIN * group.wall_speed * group.mass.sqrt();
                let scale = (most / group.energy[1].sqrt()).min(1.0);
                (mover.velocity, mover.rim) = (mover.velocity * scale, mover.rim * scale);
            }
            let gain = if step.kick > 0.0 { mover.velocity.length() - body.velocity.length() } else { 0.0 };
            body.velocity = mover.velocity;
            body.slack = match (body.pressed, loads.balls) {
                (true, _) => step.heap_slack(body.radius, pairs.len()) as f32,
                (false, true) => (2.0 * tremor) as f32,
                (false, false) => 0.0,
            };
            if body.radius > 0.0 {
                self.balls.details[index].spin = mover.rim / body.radius;
            }
            least_slack = if body.slack > 0.0 && body.slack < least_slack { body.slack } else { least_slack };
            self.balls.hold(index, gain);
        }
        self.balls.quiet_speed = if least_slack.is_finite() { QUIET_SHARE * f64::from(least_slack) } else { 0.0 };
    }
}

/// Visits each resting contact with its two movers. Those of walls are numbered from `walls`.
#[inline(always)]
fn sweep_over(
    movers: &mut [Mover],
    contacts: &mut [Contact],
    walls: Option<usize>,
    visit: impl Fn(&mut Contact, &mut Mover, &mut Mover),
) {
    for (number, contact) in contacts.iter_mut().enumerate().filter(|(_, contact)| contact.rests) {
        let other = walls.map_or(contact.other as usize, |first| first + number);
        if let Ok([a, b]) = movers.get_disjoint_mut([contact.ball as usize, other]) {
            visit(contact, a, b);
        }
    }
}

impl Mover {
    /// Twice its kinetic energy.
    fn energy(&self, mass: f64) -> f64 {
        mass * (self.velocity.length_squared() + self.rim * self.rim / 2.0)
    }
}

/// `f64::max` and `min` also handle NaN, which costs time here.
#[inline(always)]
fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { 0.0 }
}

impl Contact {
    /// How much faster they close than the gap allows.
    #[inline(always)]
    fn excess(&self, a: &Mover, b: &Mover, rate: f64) -> f64 {
        (b.velocity - a.velocity).dot(self.normal) - positive(self.gap) * rate
    }

    #[inline(always)]
    fn relax(&mut self, a: &mut Mover, b: &mut Mover, rate: f64, friction: f64) {
        let push = positive(self.load.x + self.excess(a, b, rate));
        let slip = (a.velocity - b.velocity).dot(self.normal.perp()) - a.rim - b.rim;
        // A disc's rim takes twice the change that its centre does; a point has no rim.
        let (slide, most) = (self.load.y - slip * if self.smaller > 0.0 { 1.0 / 3.0 } else { 1.0 }, friction * push);
        let slide = if slide < most { slide } else { most };
        let load = DVec2::new(push, if slide > -most { slide } else { -most });
        self.apply(a, b, load - self.load);
        self.load = load;
    }

    #[inline(always)]
    fn apply(&self, a: &mut Mover, b: &mut Mover, load: DVec2) {
        let (change, twist) = (self.normal.rotate(load), if self.smaller > 0.0 { 2.0 * load.y } else { 0.0 });
        (a.velocity, a.rim) = (a.velocity + change * self.share, a.rim - twist * self.share);
        (b.velocity, b.rim) = (b.velocity - change * (1.0 - self.share), b.rim - twist * (1.0 - self.share));
    }

    /// Stops what closing is left, with the lower ball standing firm. It only ever slows a ball,
    /// or a heap would be thrown up by its own tremors.
    #[inline(always)]
    fn prop_up(&self, a: &mut Mover, b: &mut Mover, rate: f64) {
        let (excess, share) = (positive(self.excess(a, b, rate)), stack::share(self.share, self.lean));
        let stop = |wanted: f64, approach: f64| positive(if wanted < approach { wanted } else { approach });
        a.velocity += self.normal * stop(excess * share, -a.velocity.dot(self.normal));
        b.velocity -= self.normal * stop(excess * (1.0 - share), b.velocity.dot(self.normal));
    }
}

//! Resting contacts, by warm-started sequential impulses with Coulomb friction.

use super::grips::WALL;
use super::{Contact, Scratch, Stage};
use crate::physics::ball::Motion;
use crate::physics::tolerance::{ELASTIC_REST_KICKS, RESTING_MASS_RATIO};
use bevy::math::DVec2;
use wide::f64x2;

/// Passes over the contacts: the fewest that hold a deep heap, and more while they are cheap.
const LEAST_PASSES: usize = 12;
const MOST_PASSES: usize = 64;
const CHEAP_VISITS: usize = 40_000;
/// Contacts of one colour share no ball, so they can be solved side by side.
const COLOURS: usize = 16;
const LANES: usize = 2;
/// Times the speed of the walls it leans on that a group may gain, in the mean, in one step.
const MOST_GAIN: f64 = 3.0;

/// A ball, or the bit of a wall that one touches.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Mover {
    velocity: DVec2,
    /// The speed of its rim, from spin.
    rim: f64,
    /// One over its mass; zero for a wall.
    ease: f64,
}

/// One contact. Its loads are changes of relative speed, which each side takes its share of.
#[derive(Clone, Copy)]
struct Link {
    movers: [u32; 2],
    /// Who remembers its load, and under what key.
    memory: (u32, u32),
    normal: DVec2,
    /// The closing speed that its gap allows.
    allowance: f64,
    colour: u8,
}

/// Contacts that share no ball, side by side.
#[derive(Clone, Copy, Default)]
struct Bundle {
    movers: [[u32; LANES]; 2],
    normal: [f64x2; 2],
    allowance: f64x2,
    shares: [f64x2; 2],
    /// What a unit of slip takes to stop: a third for discs, which spin, and all for a point.
    grip: f64x2,
    load: f64x2,
    drag: f64x2,
}

#[derive(Default)]
pub struct Solver {
    movers: Vec<Mover>,
    links: Vec<Link>,
    /// For each link, its bundle and lane.
    places: Vec<u32>,
    bundles: Vec<Bundle>,
    /// For each ball, a bit for each colour that it is in.
    colours: Vec<u16>,
    /// For each ball, its loaded contacts with walls and with balls, and the last wall's link.
    loads: Vec<(u8, u8, u32)>,
}

impl Stage<'_> {
    pub(super) fn solve(&mut self, scratch: &mut Scratch) {
        self.link(scratch);
        let solver = &mut scratch.solver;
        if !solver.links.is_empty() {
            self.bundle(solver);
            let passes = (CHEAP_VISITS / solver.links.len()).clamp(LEAST_PASSES, MOST_PASSES);
            self.budget.spent += (solver.links.len() * (passes / 4 + 2)) as u64;
            solver.relax(passes, self.step.settings.friction);
        }
        self.remember(solver);
        self.apply(scratch);
    }

    fn link(&mut self, Scratch { pairs, on_walls, groups, solver, .. }: &mut Scratch) {
        let (bodies, step) = (&self.balls.bodies, self.step);
        solver.movers.clear();
        for (index, (body, detail)) in bodies.iter().zip(&self.balls.details).enumerate() {
            let group = groups.of_mut(index);
            let lightest = if group.supported { group.heaviest / RESTING_MASS_RATIO } else { 0.0 };
            let mover = Mover {
                velocity: step.end_velocity(step.mean_velocity(body.velocity)),
                rim: detail.spin * body.radius,
                ease: 1.0 / detail.mass.max(lightest),
            };
            group.energy[0] += mover.energy(detail.mass);
            solver.movers.push(mover);
        }
        solver.links.clear();
        solver.colours.clear();
        solver.colours.resize(bodies.len(), 0);
        let rests = |contact: &&Contact| contact.slow && groups.of(contact.ball as usize).rests;
        let allowance = |contact: &Contact| if contact.gap > 0.0 { contact.gap / step.seconds } else { 0.0 };
        for contact @ &Contact { ball, other, normal, .. } in pairs.iter().filter(rests) {
            let smaller = bodies[ball as usize].radius <= bodies[other as usize].radius;
            let memory = if smaller { (ball, other) } else { (other, ball) };
            let colour =
                (solver.colours[ball as usize] | solver.colours[other as usize]).trailing_ones() as u8;
            let bit = 1u16.checked_shl(colour.into()).unwrap_or(0);
            solver.colours[ball as usize] |= bit;
            solver.colours[other as usize] |= bit;
            solver.links.push(Link {
                movers: [ball, other],
                memory,
                normal,
                allowance: allowance(contact),
                colour,
            });
        }
        for contact @ &Contact { ball, other, normal, .. } in on_walls.iter().filter(rests) {
            let body = &bodies[ball as usize];
            let velocity = self.walls.pieces[other as usize]
                .drive
                .velocity_at(body.position - normal * body.radius, 0.0);
            let (movers, memory) = ([ball, solver.movers.len() as u32], (ball, other | WALL));
            solver.movers.push(Mover { velocity, ..Mover::default() });
            solver.links.push(Link {
                movers,
                memory,
                normal,
                allowance: allowance(contact),
                colour: COLOURS as u8,
            });
        }
    }

    /// Lays the links out by colour. Walls, and links left without a colour, go last and alone.
    fn bundle(&self, solver: &mut Solver) {
        let width = |link: &Link| if usize::from(link.colour) < COLOURS { 1 } else { LANES as u32 };
        let mut next = [0; COLOURS + 1];
        solver.links.iter().for_each(|link| next[usize::from(link.colour)] += width(link));
        let mut lanes = 0;
        for start in &mut next {
            lanes += std::mem::replace(start, lanes).next_multiple_of(LANES as u32);
        }
        let idle = solver.movers.len() as u32;
        solver.movers.push(Mover::default());
        solver.bundles.clear();
        solver
            .bundles
            .resize(lanes as usize / LANES, Bundle { movers: [[idle; LANES]; 2], ..Bundle::default() });
        solver.places.clear();
        for link in &solver.links {
            let place = &mut next[usize::from(link.colour)];
            solver.places.push(*place);
            let (bundle, lane) = (&mut solver.bundles[*place as usize / LANES], *place as usize % LANES);
            *place += width(link);
            let [a, b] = link.movers.map(|mover| solver.movers[mover as usize].ease);
            let [load, drag] = self.grips.get(link.memory.0 as usize, link.memory.1);
            let put = |lanes: &mut f64x2, value: f64| lanes.as_mut_array()[lane] = value;
            (bundle.movers[0][lane], bundle.movers[1][lane]) = link.movers.into();
            put(&mut bundle.normal[0], link.normal.x);
            put(&mut bundle.normal[1], link.normal.y);
            put(&mut bundle.allowance, link.allowance);
            put(&mut bundle.shares[0], a / (a + b));
            put(&mut bundle.shares[1], b / (a + b));
            put(
                &mut bundle.grip,
                if self.balls.bodies[link.movers[0] as usize].radius > 0.0 { 1.0 / 3.0 } else { 1.0 },
            );
            put(&mut bundle.load, load.into());
            put(&mut bundle.drag, drag.into());
        }
    }

    fn remember(&mut self, solver: &mut Solver) {
        let bodies = &self.balls.bodies;
        (0..bodies.len())
            .filter(|&index| bodies[index].motion != Motion::Asleep)
            .for_each(|index| self.grips.forget(index));
        solver.loads.clear();
        solver.loads.resize(bodies.len(), (0, 0, 0));
        let least = self.step.fall * ELASTIC_REST_KICKS * ELASTIC_REST_KICKS;
        for (number, (link, &place)) in solver.links.iter().zip(&solver.places).enumerate() {
            let (bundle, lane) = (&solver.bundles[place as usize / LANES], place as usize % LANES);
            let (load, drag) = (bundle.load.as_array()[lane], bundle.drag.as_array()[lane]);
            if load > least {
                self.grips.keep(link.memory.0 as usize, link.memory.1, [load as f32, drag as f32]);
                if link.memory.1 & WALL != 0 {
                    let loads = &mut solver.loads[link.movers[0] as usize];
                    (loads.0, loads.2) = (loads.0.saturating_add(1), number as u32);
                } else {
                    link.movers.iter().for_each(|&ball| solver.loads[ball as usize].1 = 1);
                }
            }
        }
    }

    fn apply(&mut self, Scratch { groups, solver, .. }: &mut Scratch) {
        for (index, (mover, detail)) in solver.movers.iter().zip(&self.balls.details).enumerate() {
            groups.of_mut(index).energy[1] += mover.energy(detail.mass);
        }
        for (index, &(on_walls, on_balls, wall_link)) in solver.loads.iter().enumerate() {
            let body = &mut self.balls.bodies[index];
            if body.motion == Motion::Asleep {
                continue;
            }
            body.pressed = on_balls > 0;
            if on_walls == 0 && on_balls == 0 {
                continue;
            }
            // A stale warm start or evened-out masses must not add energy.
            let (group, mut mover) = (groups.of(index), solver.movers[index]);
            if group.energy[1] > group.energy[0] {
                let most = group.energy[0].sqrt() + MOST_GAIN * group.wall_speed * group.mass.sqrt();
                let scale = (most / group.energy[1].sqrt()).min(1.0);
                (mover.velocity, mover.rim) = (mover.velocity * scale, mover.rim * scale);
            }
            // On one wall a ball speeds up evenly, so half of that comes late, as in free flight.
            let late_kick = if (on_walls, on_balls) == (1, 0) {
                (mover.velocity - body.velocity)
                    .reject_from_normalized(solver.links[wall_link as usize].normal)
                    / 2.0
            } else {
                DVec2::ZERO
            };
            body.velocity = mover.velocity - late_kick;
            body.slack = if body.pressed { self.step.rest_speed(body.radius) as f32 } else { 0.0 };
            if body.radius > 0.0 {
                self.balls.details[index].spin = mover.rim / body.radius;
            }
            self.balls.hold(index, late_kick);
        }
    }
}

impl Mover {
    /// Twice its kinetic energy.
    fn energy(&self, mass: f64) -> f64 {
        mass * (self.velocity.length_squared() + self.rim * self.rim / 2.0)
    }
}

impl Solver {
    fn relax(&mut self, passes: usize, friction: f64) {
        let friction = f64x2::splat(friction);
        for bundle in &self.bundles {
            let sides = bundle.gather(&self.movers);
            bundle.scatter(&mut self.movers, sides, bundle.load, bundle.drag);
        }
        for _ in 0..passes {
            for bundle in &mut self.bundles {
                let sides @ [[ax, ay, a_rim], [bx, by, b_rim]] = bundle.gather(&self.movers);
                let ([nx, ny], dx, dy) = (bundle.normal, ax - bx, ay - by);
                let load = (bundle.load - (dx * nx + dy * ny) - bundle.allowance).fast_max(f64x2::ZERO);
                let (slip, most) = (dy * nx - dx * ny - a_rim - b_rim, friction * load);
                let drag = (bundle.drag - slip * bundle.grip).fast_max(-most).fast_min(most);
                bundle.scatter(&mut self.movers, sides, load - bundle.load, drag - bundle.drag);
                (bundle.load, bundle.drag) = (load, drag);
            }
        }
    }
}

impl Bundle {
    /// Each side's velocity and rim speed.
    #[inline(always)]
    fn gather(&self, movers: &[Mover]) -> [[f64x2; 3]; 2] {
        self.movers.map(|lanes| {
            let [first, second] = lanes.map(|mover| &movers[mover as usize]);
            [
                [first.velocity.x, second.velocity.x],
                [first.velocity.y, second.velocity.y],
                [first.rim, second.rim],
            ]
            .map(f64x2::from_array)
        })
    }

    /// Stores the sides again, with a push along the normal and a slide across it.
    #[inline(always)]
    fn scatter(&self, movers: &mut [Mover], sides: [[f64x2; 3]; 2], push: f64x2, slide: f64x2) {
        let [nx, ny] = self.normal;
        let (dx, dy) = (nx * push - ny * slide, ny * push + nx * slide);
        // A disc's rim takes twice the change that its centre does; a point has no rim.
        let twist = slide * self.grip.simd_lt(f64x2::ONE).select(f64x2::splat(2.0), f64x2::ZERO);
        let [[ax, ay, a_rim], [bx, by, b_rim]] = sides;
        let [a, b] = self.shares;
        let results =
            [[ax + dx * a, ay + dy * a, a_rim - twist * a], [bx - dx * b, by - dy * b, b_rim - twist * b]];
        for (lanes, result) in self.movers.iter().zip(results) {
            let [x, y, rim] = result.map(f64x2::to_array);
            for (lane, &mover) in lanes.iter().enumerate() {
                let mover = &mut movers[mover as usize];
                (mover.velocity, mover.rim) = (DVec2::new(x[lane], y[lane]), rim[lane]);
            }
        }
    }
}

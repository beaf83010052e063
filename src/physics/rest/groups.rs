//! Balls joined by slow contacts, found by union-find.

use super::contact::{Contact, Pair};
use crate::physics::balls::{Balls, Motion};
use crate::physics::step::Step;
use crate::physics::tolerance::RESTING_MASS_RATIO;
use crate::physics::walls::Walls;

/// Times the speed of the walls it leans on that a group may gain, in the mean, in one step.
const MOST_GAIN: f64 = 3.0;
/// The layers in a mound of balls, over the square root of their number.
const LAYERS_OF_A_MOUND: f64 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Group {
    /// Its ball with the lowest number.
    pub first: u32,
    pub size: u32,
    /// It touches a wall.
    pub supported: bool,
    /// One of its balls was leant on in the last step.
    pub pressed: bool,
    /// Its slow contacts are solved as resting ones.
    pub rests: bool,
    /// Something in it or under it moves, so it stays awake.
    pub restless: bool,
    /// The solver has changed the motion of one of its balls by more than a tremor.
    pub disturbed: bool,
    /// A piece of the wall that it lies in, if that moves and it touches no other.
    pub container: Option<u32>,
    /// How far its highest and lowest balls are above its first, in diameters.
    pub top: f64,
    pub bottom: f64,
    pub heaviest: f64,
    pub mass: f64,
    /// The speed of the fastest wall that it touches.
    pub wall_speed: f64,
    /// Twice its kinetic energy before the solver, and after.
    pub energy_before: f64,
    pub energy_after: f64,
    /// Twice the work that gravity would do on it in the step, at the solver's velocities.
    pub work: f64,
    /// The factor on the solver's velocities: see [`Self::find_brake`].
    pub brake: f64,
    /// Its [`LEAN`](crate::physics::tolerance::LEAN), and whether its loads lean as well as its corrections.
    pub lean: f64,
    pub is_settling: bool,
}

impl Group {
    /// About how many balls deep it is, even where a drum and not gravity decides what is down.
    pub fn layers(&self) -> f64 {
        (self.top - self.bottom).max(LAYERS_OF_A_MOUND * f64::from(self.size).sqrt())
    }

    /// The mass that the solver uses for one of its balls.
    #[inline(always)]
    pub fn evened(&self, mass: f64) -> f64 {
        let lightest = if self.supported { self.heaviest * (1.0 / RESTING_MASS_RATIO) } else { 0.0 };
        if mass > lightest { mass } else { lightest }
    }

    /// The factor on the solver's velocities that keeps them to the energy that there is. A stale warm
    /// start, leaning or evened-out masses, and straight moves round a curve could each add some.
    pub fn find_brake(&self) -> f64 {
        if self.energy_after <= self.energy_before + self.work {
            return 1.0;
        }
        let speed = self.energy_after.sqrt();
        let half = self.work / speed / 2.0;
        let most = half + (half * half + self.energy_before).sqrt() + MOST_GAIN * self.wall_speed * self.mass.sqrt();
        (most / speed).min(1.0)
    }
}

#[derive(Clone, Default)]
pub struct Groups {
    /// For each ball, its parent in a forest.
    parents: Vec<u32>,
    /// For each ball, whether it is near a wall or in a slow pair.
    touches: Vec<bool>,
    /// The balls that are, or that have an earlier contact to end. The others fly or sleep, and the solver
    /// spends nothing on them.
    members: Vec<u32>,
    /// For each ball, the number of its group. Those that are no members have the first, which stays empty.
    numbers: Vec<u32>,
    groups: Vec<Group>,
}

impl Groups {
    #[inline(never)]
    pub fn gather(&mut self, balls: &Balls, walls: &Walls, step: &Step, pairs: &[Pair], on_walls: &[Contact]) {
        self.link(balls.len(), pairs, on_walls);
        self.list_members(balls);
        self.number(balls);
        for contact in on_walls.iter().filter(|contact| contact.rests) {
            let group = self.of_mut(contact.ball as usize);
            let piece = &walls.pieces[contact.piece as usize];
            let is_container = |known: u32| walls.pieces[known as usize].wall == piece.wall;
            let is_only_wall = !group.supported || group.container.is_some_and(is_container);
            group.container = (is_only_wall && piece.moves()).then_some(contact.piece);
            group.supported = true;
            group.rests |= step.kick > 0.0 && group.size > 1;
            group.restless |= walls.is_mobile(contact.piece as usize);
            group.wall_speed = group.wall_speed.max(piece.top_speed());
        }
    }

    fn link(&mut self, balls: usize, pairs: &[Pair], on_walls: &[Contact]) {
        self.parents.clear();
        self.parents.extend(0..balls as u32);
        self.touches.clear();
        self.touches.resize(balls, false);
        let (parents, touches) = (&mut self.parents[..balls], &mut self.touches[..balls]);
        for pair in pairs.iter().filter(|pair| pair.is_slow) {
            touches[pair.ball as usize] = true;
            touches[pair.other as usize] = true;
            join(parents, pair.ball, pair.other);
        }
        for contact in on_walls {
            touches[contact.ball as usize] = true;
        }
    }

    /// Without a branch, since which balls are members is anyone's guess.
    fn list_members(&mut self, balls: &Balls) {
        self.members.resize(balls.len(), 0);
        let mut count = 0;
        for (ball, ((body, detail), &touches)) in (0..).zip(balls.bodies.iter().zip(&balls.details).zip(&self.touches))
        {
            let has_touched = detail.pressed | detail.held | (detail.calm > 0) | (body.motion != Motion::Free);
            self.members[count] = ball;
            count += usize::from((touches | has_touched) & (body.motion != Motion::Asleep));
        }
        self.members.truncate(count);
    }

    fn number(&mut self, balls: &Balls) {
        self.numbers.clear();
        self.numbers.resize(balls.len(), 0);
        self.groups.clear();
        self.groups.push(Group::default());
        for &member in &self.members {
            let ball = member as usize;
            // Parents come before their children, so one pass numbers them all.
            let parent = self.parents[ball] as usize;
            if parent == ball {
                self.numbers[ball] = self.groups.len() as u32;
                self.groups.push(Group { first: member, ..Group::default() });
            }
            let number = self.numbers[parent];
            self.numbers[ball] = number;
            let detail = &balls.details[ball];
            let group = &mut self.groups[number as usize];
            group.size += 1;
            group.pressed |= detail.pressed;
            group.rests |= detail.pressed | detail.held;
            group.mass += detail.mass;
            group.heaviest = if detail.mass > group.heaviest { detail.mass } else { group.heaviest };
        }
    }

    /// The numbers of the balls that are in a group, in order.
    pub fn balls(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|&member| member as usize)
    }

    /// Visits each of those, with its group.
    #[inline(always)]
    pub fn for_each(&mut self, mut visit: impl FnMut(usize, &mut Group)) {
        let groups = &mut self.groups[..];
        for &member in &self.members {
            visit(member as usize, &mut groups[self.numbers[member as usize] as usize]);
        }
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Group> {
        self.groups[1..].iter_mut()
    }

    #[inline]
    pub fn of(&self, ball: usize) -> &Group {
        &self.groups[self.numbers[ball] as usize]
    }

    #[inline]
    fn of_mut(&mut self, ball: usize) -> &mut Group {
        &mut self.groups[self.numbers[ball] as usize]
    }
}

/// The lower root becomes the parent of the other, and of both balls. Trees stay so flat that the loops seldom run.
#[inline(always)]
fn join(parents: &mut [u32], a: u32, b: u32) {
    let roots = [root(parents, a), root(parents, b)];
    let lower = roots[0].min(roots[1]);
    for ball in [roots[0], roots[1], a, b] {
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

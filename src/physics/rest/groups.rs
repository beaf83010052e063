//! Balls joined by slow contacts, found by union-find.

use super::contact::{Contact, Pair};
use crate::physics::balls::Balls;
use crate::physics::step::Step;
use crate::physics::walls::Walls;
use std::hint::select_unpredictable;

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
    /// For each ball, the number of its group. While they are gathered, it is its parent in a forest.
    numbers: Vec<u32>,
    groups: Vec<Group>,
}

impl Groups {
    #[inline(never)]
    pub fn gather(&mut self, balls: &Balls, walls: &Walls, step: &Step, pairs: &[Pair], on_walls: &[Contact]) {
        self.numbers.clear();
        self.numbers.extend(0..balls.len() as u32);
        let parents = &mut self.numbers[..];
        for pair in pairs.iter().filter(|pair| pair.is_slow) {
            join(parents, pair.ball, pair.other);
        }
        self.groups.clear();
        self.groups.reserve(balls.len());
        for (index, detail) in balls.details.iter().enumerate() {
            // Parents come before their children, so one pass numbers them all.
            let parent = self.numbers[index] as usize;
            if parent == index {
                self.numbers[index] = self.groups.len() as u32;
                self.groups.push(Group { first: index as u32, ..Group::default() });
            }
            self.numbers[index] = self.numbers[parent];
            let group = self.of_mut(index);
            group.size += 1;
            group.pressed |= detail.pressed;
            group.rests |= detail.pressed || detail.held;
            group.mass += detail.mass;
            group.heaviest = group.heaviest.max(detail.mass);
        }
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

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Group> {
        self.groups.iter_mut()
    }

    #[inline]
    pub fn of(&self, ball: usize) -> &Group {
        &self.groups[self.numbers[ball] as usize]
    }

    #[inline]
    pub fn of_mut(&mut self, ball: usize) -> &mut Group {
        &mut self.groups[self.numbers[ball] as usize]
    }
}

/// Rem's method: both climb towards their roots, and each takes the lower parent as it goes.
#[inline(always)]
fn join(parents: &mut [u32], mut a: u32, mut b: u32) {
    loop {
        let (above_a, above_b) = (parents[a as usize], parents[b as usize]);
        if above_a == above_b {
            return;
        }
        let (higher, lower) = select_unpredictable(above_a > above_b, (a, b), (b, a));
        let next = above_a.max(above_b);
        parents[higher as usize] = above_a.min(above_b);
        if next == higher {
            return;
        }
        (a, b) = (next, lower);
    }
}

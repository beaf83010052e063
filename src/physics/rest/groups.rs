//! Balls joined by slow contacts, found by union-find.

use super::contact::Contact;
use crate::physics::balls::Balls;
use crate::physics::step::Step;
use crate::physics::walls::Walls;

/// Times the speed of the walls it leans on that a group may gain, in the mean, in one step.
const MOST_GAIN: f64 = 3.0;
/// The layers in a mound of balls, over the square root of their number.
const LAYERS_OF_A_MOUND: f64 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Group {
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
    roots: Vec<u32>,
    /// Only the entries of roots count.
    groups: Vec<Group>,
}

impl Groups {
    #[inline(never)]
    pub fn gather(&mut self, balls: &Balls, walls: &Walls, step: &Step, pairs: &[Contact], on_walls: &[Contact]) {
        self.roots.clear();
        self.roots.extend(0..balls.len() as u32);
        for pair in pairs.iter().filter(|pair| pair.rests) {
            let a = self.find(pair.ball);
            let b = self.find(pair.other);
            self.roots[a.max(b) as usize] = a.min(b);
        }
        self.groups.clear();
        self.groups.resize(balls.len(), Group::default());
        for (index, detail) in balls.details.iter().enumerate() {
            // Parents come before their children, so one pass flattens the forest.
            self.roots[index] = self.roots[self.roots[index] as usize];
            let group = self.of_mut(index);
            group.size += 1;
            group.pressed |= detail.pressed;
            group.rests |= detail.pressed || detail.held;
            group.mass += detail.mass;
            group.heaviest = group.heaviest.max(detail.mass);
        }
        for contact in on_walls.iter().filter(|contact| contact.rests) {
            let group = self.of_mut(contact.ball as usize);
            let piece = &walls.pieces[contact.other as usize];
            let is_container = |known: u32| walls.pieces[known as usize].wall == piece.wall;
            let is_only_wall = !group.supported || group.container.is_some_and(is_container);
            group.container = (is_only_wall && piece.moves()).then_some(contact.other);
            group.supported = true;
            group.rests |= step.kick > 0.0 && group.size > 1;
            group.restless |= walls.is_mobile(contact.other as usize);
            group.wall_speed = group.wall_speed.max(piece.top_speed());
        }
    }

    #[inline]
    fn find(&mut self, mut index: u32) -> u32 {
        while self.roots[index as usize] != index {
            let grandparent = self.roots[self.roots[index as usize] as usize];
            self.roots[index as usize] = grandparent;
            index = grandparent;
        }
        index
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Group> {
        self.groups.iter_mut().filter(|group| group.size > 0)
    }

    pub fn root(&self, ball: usize) -> u32 {
        self.roots[ball]
    }

    #[inline]
    pub fn of(&self, ball: usize) -> &Group {
        &self.groups[self.roots[ball] as usize]
    }

    #[inline]
    pub fn of_mut(&mut self, ball: usize) -> &mut Group {
        &mut self.groups[self.roots[ball] as usize]
    }
}

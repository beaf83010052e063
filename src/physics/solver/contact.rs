//! The contacts that the solver works on: pairs of balls, and balls on walls, that touch or nearly touch.

use super::warm_start::{ContactForce, Key};
use bevy::math::{DVec2, Vec2};

/// Two balls that close slowly enough to rest on each other.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct PairContact {
    /// The indices of the two balls. `ball` is the greater.
    pub ball: u32,
    pub other: u32,
    /// The centre of `ball`, less the centre of `other`.
    pub offset: Vec2,
    pub friction: f32,
    pub load: ContactForce,
}

impl PairContact {
    /// For a lane that has no contact.
    pub const UNUSED: Self =
        Self { ball: u32::MAX, other: u32::MAX, offset: Vec2::X, friction: 0.0, load: ContactForce::NONE };

    #[inline(always)]
    pub fn key(&self) -> Key {
        Key::new(self.ball, self.other)
    }
}

/// A ball and a collider.
#[derive(Clone, Copy, Debug)]
pub struct WallContact {
    pub ball: u32,
    pub collider: u32,
    /// Towards the ball.
    pub normal: DVec2,
    /// Negative in overlap.
    pub gap: f64,
    pub key: Key,
    pub load: ContactForce,
    /// Whether it closes slowly enough to rest.
    pub is_slow: bool,
    pub is_lossy: bool,
    pub friction: f32,
    /// The number of the collider's jointed body, if it is part of one.
    pub joint: Option<u32>,
}

impl WallContact {
    /// Whether the solver takes it on, and its wall does not give way.
    pub fn is_on_fixed_wall(&self) -> bool {
        self.is_slow && self.joint.is_none()
    }
}

/// A joint that balls lean on, or a linkage.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub number: usize,
    /// One of the balls of its island.
    pub ball: u32,
    /// Whether the solver must move it in this step, even if its contacts bear nothing.
    pub is_handed_over: bool,
}

#[derive(Clone, Default)]
pub struct Contacts {
    /// The contacts between balls, in order of key. `on_walls` is in order of key too.
    pub pairs: Vec<PairContact>,
    /// The balls that overlap by more than they may, slow or not, with the smaller of each two first.
    pub overlapping: Vec<[u32; 2]>,
    pub on_walls: Vec<WallContact>,
    /// Each ball that leans on a sleeping one, and that one.
    pub on_sleepers: Vec<[u32; 2]>,
    pub joints: Vec<Machine>,
    pub linkages: Vec<Machine>,
    /// The balls that must be in one island because of those.
    pub ties: Vec<[u32; 2]>,
}

impl Contacts {
    /// Drops every contact of a ball that is not wanted.
    pub fn keep_only(&mut self, is_wanted: impl Fn(u32) -> bool) {
        self.pairs.retain(|pair| is_wanted(pair.ball));
        self.overlapping.retain(|&[ball, other]| is_wanted(ball) && is_wanted(other));
        self.on_walls.retain(|contact| is_wanted(contact.ball));
        self.joints.retain(|joint| is_wanted(joint.ball));
        self.linkages.retain(|linkage| is_wanted(linkage.ball));
    }

    pub fn clear(&mut self) {
        self.pairs.clear();
        self.overlapping.clear();
        self.on_walls.clear();
        self.on_sleepers.clear();
        self.joints.clear();
        self.linkages.clear();
        self.ties.clear();
    }
}

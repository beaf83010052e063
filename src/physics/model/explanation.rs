//! The working behind one hit.

use super::ball::Ball;
use super::hit::Obstacle;
use crate::physics::geometry::{Line, Segment};

/// One obstacle, as the sweep saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// What it is.
    pub obstacle: Obstacle,
    /// Which of a wall's [curves](crate::physics::Wall::curves) it is.
    pub part: u32,
    /// Its segment at the instant of the hit; one of no length for a ball or a peg, and `None`
    /// for the curve of an arc.
    pub segment: Option<Segment>,
    /// How near the ball's centre may come to that.
    pub reach: f64,
    /// The share of the movement after which the ball would touch it or, for a miss, cross the
    /// line of its offset side.
    pub t: Option<f64>,
    /// How far along its side that is.
    pub t2: Option<f64>,
    /// Whether the path touches it at all.
    pub touches: bool,
}

/// Why a hit happened where it did.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// What was left of the ball's move: from its last change of course to the end of the interval.
    /// Where the path is curved, this is the straight move that gets to the hit at the same instant.
    pub movement: Line,
    /// The ball's radius.
    pub radius: f64,
    /// What it hit.
    pub winner: Candidate,
    /// The nearest other obstacles. The naive test has none.
    pub rivals: Vec<Candidate>,
    /// If it hit a ball: that one, just before.
    pub other: Option<Ball>,
}

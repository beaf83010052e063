//! What the last frame left to read.

use super::World;
use crate::physics::model::{Birth, Explanation, Hit, Stall, Trace};
use crate::physics::state::{Drained, Report, Tunnel};

impl World {
    /// The balls that sources and splits added in the last frame, or so far in a paused one, in order.
    pub fn births(&self) -> &[Birth] {
        &self.record.births
    }

    /// The balls that the last frame removed, in order of id.
    pub fn drained(&self) -> &[Drained] {
        &self.record.drained
    }

    /// The last frame's hits and sensor crossings, in time order.
    ///
    /// A paused frame gives none until half a million have built up. It then gives those at its next
    /// pause, and forgets them. So to see every hit, read these after each call of [`Self::advance`].
    pub fn hits(&self) -> &[Hit] {
        if self.is_mid_frame() { self.record.early_hits() } else { &self.record.hits }
    }

    /// The moving walls that balls stopped in the last frame, each once.
    pub fn stalls(&self) -> &[Stall] {
        if self.is_mid_frame() { &[] } else { &self.record.stalls }
    }

    /// The walls that the naive test let balls through in the last frame: at most one for each ball and substep.
    pub fn tunnels(&self) -> &[Tunnel] {
        &self.record.tunnels
    }

    /// The last frame's paths. A frame that is paused has none, nor has one with over a million corners.
    pub fn trace(&self) -> &Trace {
        self.record.paths(!self.is_mid_frame())
    }

    /// The last frame's counts of steps, jams and stalls.
    pub fn report(&self) -> Report {
        self.record.report
    }

    /// Asks for the working behind one hit of the next frame that ends. `hit` is its place in [`Self::hits`]. Asking
    /// changes no result.
    pub fn ask_about(&mut self, hit: usize) {
        self.record.asked = Some(hit);
    }

    /// The answer to [`Self::ask_about`], if the last frame had such a hit.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.record.explanation.as_ref()
    }
}

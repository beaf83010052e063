//! Braking and rolling resistance on a track. Both act against the motion, and can hold a ball still.

use crate::physics::state::braked;

/// In units a second squared.
#[derive(Clone, Copy, Debug)]
pub struct Resistance {
    /// Along the track, on the centre.
    pub braking: f64,
    /// On the rim, whichever way the track runs.
    pub rim_braking: f64,
    /// The coefficient of rolling resistance.
    pub rolling: f64,
    /// Whether the centre goes forwards (1) or backwards (-1) along the wall, or stands still (0). `rim_way` says this
    /// of the rim.
    pub way: f64,
    pub rim_way: f64,
}

impl Resistance {
    /// The most that it slows the rim, which takes twice the change that a push on the centre would give.
    pub fn on_rim(&self, load: f64) -> f64 {
        self.rim_braking + 2.0 * self.rolling * load
    }

    /// How fast a slipping ball's centre and rim speed up, given how they would without resistance.
    pub fn slipping(&self, gain: f64, rim_gain: f64, load: f64) -> [f64; 2] {
        [resisted(gain, self.braking, self.way), resisted(rim_gain, self.on_rim(load), self.rim_way)]
    }

    /// How fast a rolling disc speeds up, and the friction that keeps it rolling. `rim_drag` slows its rim.
    pub fn rolling(&self, pull: f64, rim_drag: f64, load: f64) -> (f64, f64) {
        let drive = 2.0 * pull - rim_drag;
        let most = 2.0 * self.braking + self.on_rim(load);
        let gain = resisted(drive, most, self.way) / 3.0;
        let used = if self.way == 0.0 && most > 0.0 { (drive / most).clamp(-1.0, 1.0) } else { self.way };
        (gain, gain - pull + used * self.braking)
    }
}

/// What is left of `drive` against a resistance of up to `most`.
fn resisted(drive: f64, most: f64, way: f64) -> f64 {
    if way == 0.0 { braked(drive, most.max(0.0)) } else { drive - way * most }
}

/// The sign of a speed, or 0.
pub fn way_of(speed: f64) -> f64 {
    if speed == 0.0 { 0.0 } else { speed.signum() }
}

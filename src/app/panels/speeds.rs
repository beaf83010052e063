//! The balls' speeds, beside those of a gas in equilibrium that has their masses and their energy.

use crate::physics;

/// The histogram reaches this many times the root mean square speed. Its last bar has all that are faster.
const REACH: f64 = 3.0;
const CURVE_POINTS: u32 = 60;
/// The curve is worked out for about this many balls, evenly picked.
const SAMPLE: usize = 500;

/// In units a frame.
#[derive(Default)]
pub struct Speeds {
    /// The range of speeds that each bar covers.
    pub width: f64,
    pub counts: Vec<usize>,
    /// Speeds, each with the balls that a bar there would have in equilibrium.
    pub curve: Vec<[f64; 2]>,
}

impl Speeds {
    pub fn of(state: &physics::World) -> Self {
        let frame_rate = state.settings().frame_rate;
        let balls: Vec<(f64, f64)> =
            state.balls().map(|ball| (ball.mass, ball.velocity.length() / frame_rate)).collect();
        let many = balls.len() as f64;
        let fastest = REACH * (balls.iter().map(|(_, speed)| speed * speed).sum::<f64>() / many).sqrt();
        // In two dimensions, kT is a ball's mean energy of motion.
        let kt = balls.iter().map(|(mass, speed)| mass * speed * speed / 2.0).sum::<f64>() / many;
        if !kt.is_normal() {
            return Self::default();
        }
        let bars = (2 * balls.len().isqrt()).clamp(6, 36);
        let width = fastest / bars as f64;
        let mut counts = vec![0; bars];
        for (_, speed) in &balls {
            counts[((speed / width) as usize).min(bars - 1)] += 1;
        }
        let stride = balls.len().div_ceil(SAMPLE);
        let masses: Vec<f64> = balls.iter().step_by(stride).map(|&(mass, _)| mass).collect();
        let density = |speed: f64| {
            let each = masses.iter().map(|mass| mass * speed / kt * (-mass * speed * speed / (2.0 * kt)).exp());
            each.sum::<f64>() / masses.len() as f64
        };
        let speeds = (0..=CURVE_POINTS).map(|point| fastest * f64::from(point) / f64::from(CURVE_POINTS));
        Self { width, counts, curve: speeds.map(|speed| [speed, many * width * density(speed)]).collect() }
    }
}

//! Running copies of a scene ahead: for the aim line, the ghost, the search for a solution, and simulated players.

pub mod explorer;
mod fairness;
mod ghost;
mod players;
mod preview;
mod search;
mod solution;

pub use explorer::{Explorer, Fan, PIECE_THICKNESS, cycle};
pub use fairness::{Fairness, is_needed, measure, win_rate, without};
pub use ghost::{Ghost, ghost};
pub use players::{Choice, Player, SimulatedPlayer, TIMING_ERROR};
pub use preview::{Preview, Stretch, preview, whole_shot};
pub use search::{solve, solve_from};
pub use solution::{Solution, StoredShot};

//! The plain values that a caller gives to a world, and reads from it. They hold no running state.

mod ball;
pub mod budget;
mod explanation;
mod hit;
mod ids;
mod joint;
mod link;
mod settings;
mod shape;
mod solids;
mod source;
mod stall;
mod trace;
mod wall;
mod zone;

pub use super::broad_phase::Layers;
pub use ball::Ball;
pub use budget::{Budget, Progress};
pub use explanation::{Candidate, Explanation};
pub use hit::{Hit, Obstacle, Referee, Ruling};
pub use ids::{BallId, LinkId, WallId};
pub use joint::{Joint, JointKind};
pub use link::{Link, LinkEnd, LinkKind};
pub use settings::{Method, Settings, limits};
pub use shape::Shape;
pub use solids::Solids;
pub use source::{Birth, Parent, Source};
pub use stall::Stall;
pub use trace::{Trace, Turn};
pub use wall::{Swing, Wall};
pub use zone::Zone;

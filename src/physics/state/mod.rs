//! What a world stores, in the form that a frame works on. The sweep and the contact solver share all of it.
//!
//! [`balls`] are in flat arrays, and [`walls`] are cut into [colliders](collider). A [`interval::Interval`] says what
//! acts on each ball, and a [`record::Record`] collects what the caller will read after the frame.

mod ballistic;
mod balls;
mod collider;
mod field;
mod ids;
mod interval;
mod joint_body;
mod links;
mod passage;
mod record;
mod referee;
mod sizing;
mod solved_motion;
mod sources;
mod stalls;
mod timestep;
mod walls;
mod zones;

pub use ballistic::{Ballistic, Forces, Kinematics};
pub use balls::{Balls, Body, Detail, Flags, Motion, Own, close_up};
pub use collider::{Collider, Drive};
pub use field::{Field, ForceSpan, braked};
pub use interval::{Interval, Material};
pub use joint_body::{JointBody, JointState, JointStep};
pub use links::{LinkState, Linkage, LinkageState};
pub use passage::{Passing, Reason};
pub use record::{Drained, Record, Report, Tunnel};
pub use referee::RefereeLink;
pub use sizing::{common_radius, grid_sizing};
pub use solved_motion::{ActiveIsland, SolvedMotion, SolvedMotions};
pub use sources::{Sources, time_to_make_room};
pub use stalls::{PendingStall, share_kept};
pub use timestep::{SolveTime, Timestep};
pub use walls::{Change, WallChange, Walls, sort_wall_changes};
pub use zones::{Zones, update_fields};

//! What a scene and its user do to joints and links: pushing a jointed wall, drawing one back by a key, and winching.

use crate::physics::{Joint, JointKind, LinkId, Wall, WallId, limits};
use crate::rules::bodies::{Bodies, within_limits};
use crate::scene::{Key, Scene, WallMove, Winch};

/// Seconds in which a key draws its joint all the way back. A shorter press gives a weaker shot.
const PULL_SECONDS: f64 = 0.6;
/// Times the speed that the wall needs to reach its next limit, so that it does so even against gravity.
const OVERSHOOT: f64 = 1.5;

/// A joint that a key draws back.
#[derive(Clone, Copy)]
pub struct Pull {
    wall: WallId,
    pub key: Key,
    /// The place that it is drawn to, and the joint as it is while the key is not held.
    place: f64,
    joint: Joint,
}

impl Pull {
    pub fn all_of(scene: &Scene) -> impl Iterator<Item = Self> {
        scene.barriers().enumerate().filter_map(|(number, (form, barrier))| {
            let place = barrier.joint_place(barrier.pull?);
            let joint = barrier.wall(form).joint?;
            Some(Self {
                wall: WallId(number),
                key: barrier.key?,
                place: place.clamp(joint.limits[0], joint.limits[1]),
                joint,
            })
        })
    }

    /// Before a frame. While the key is held the spring is off, and the limits leave the wall only the next part of its
    /// way.
    pub fn drive(&self, is_held: bool, bodies: &mut impl Bodies) {
        let Some(wall) = bodies.state().wall(self.wall).cloned() else { return };
        let Some((place, _)) = wall.joint_motion() else { return };
        let mut joint = self.joint;
        if is_held {
            let frame_rate = bodies.state().settings().frame_rate;
            let most = self.place.abs() / (PULL_SECONDS * frame_rate);
            let next = self.place.clamp(place - most, place + most);
            joint = Joint { limits: [next; 2], ..Joint::new(joint.kind) };
            drive_joint(self.wall, &wall, OVERSHOOT * (next - place) * frame_rate, bodies);
        }
        if wall.joint != Some(joint) {
            bodies.set_joint(self.wall, joint);
        }
    }
}

/// Gives a wall's joint the speed that takes it by as much of this move as it can make in a frame.
pub fn push(carrier: WallId, WallMove { by, turn, .. }: WallMove, bodies: &mut impl Bodies) {
    let Some(wall) = bodies.state().wall(carrier).cloned() else { return };
    let way = match wall.joint.map(|joint| joint.kind) {
        Some(JointKind::Slider { axis, .. }) => by.0.dot(axis.normalize_or_zero()),
        _ => turn.to_radians(),
    };
    drive_joint(carrier, &wall, way * bodies.state().settings().frame_rate, bodies);
}

fn drive_joint(id: WallId, wall: &Wall, speed: f64, bodies: &mut impl Bodies) {
    match wall.joint.map(|joint| joint.kind) {
        Some(JointKind::Slider { axis, .. }) => {
            bodies.steer_wall(id, within_limits(axis.normalize_or_zero() * speed), 0.0)
        }
        _ => {
            let most = (limits::WALL_SPIN.end() / 2.0).to_radians();
            bodies.steer_wall(id, wall.velocity, speed.clamp(-most, most));
        }
    }
}

/// Before a frame, changes a link's length as far as its winch can. Returns whether it has further to go.
pub fn turn_winch(Winch { link, length, speed }: Winch, bodies: &mut impl Bodies) -> bool {
    let Some(now) = bodies.state().link(link).map(|link| link.length) else { return false };
    let most = speed.map_or(f64::INFINITY, |speed| speed / bodies.state().settings().frame_rate);
    let next = length.clamp(now - most, now + most);
    bodies.set_link_length(LinkId(link), next);
    next != length && next != now
}

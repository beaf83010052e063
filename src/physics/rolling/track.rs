//! The line or circle that a ball's centre follows while it touches one collider.

use crate::physics::geometry::{Arc, Curve, Nearest, Segment, cross, direction};
use crate::physics::state::{Collider, Drive, Forces, Kinematics};
use crate::physics::tolerance::{AIM_HEIGHT, ELASTIC_TOUCHING, PROGRESS, hop_speed};
use bevy::math::DVec2;
use std::f64::consts::{FRAC_PI_2, TAU};

/// Skins by which a track runs on past its collider, so that a ball that leaves it is clearly off.
const OVERRUN: f64 = 8.0;
/// A ball aims this much wider than it must, for what the wall's bend changes meanwhile.
const AIM_MARGIN: f64 = 1.1;

/// The path of the ball's centre, fixed to the wall. Distances along it run from `origin`, in the direction
/// `normal.perp()`.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// The ball's centre at `start`, and the unit vector from the wall towards it.
    pub origin: DVec2,
    pub normal: DVec2,
    /// How far the ball is off the wall, which is no more than rounding unless it is in overlap.
    pub gap: f64,
    /// Positive in a bowl, negative on a dome.
    pub curvature: f64,
    /// Seconds into the interval.
    pub start: f64,
    pub drive: Drive,
    /// The distances at which the collider ends.
    ends: [f64; 2],
}

/// One point of a track at one instant.
#[derive(Clone, Copy, Debug)]
pub struct TrackPoint {
    pub position: DVec2,
    pub normal: DVec2,
    /// The velocity and acceleration that the wall's motion gives this point.
    pub velocity: DVec2,
    pub acceleration: DVec2,
    curvature: f64,
    spin: f64,
}

impl Track {
    /// The track of a ball that touches the collider at `time`, if it does.
    pub fn under(collider: &Collider, position: DVec2, radius: f64, time: f64) -> Option<Self> {
        let curve = collider.curve_at(time);
        let near = match &curve {
            Curve::Straight(segment) if collider.is_sharp(radius) => nearest_side(segment, position)?,
            Curve::Straight(segment) => segment.nearest(position),
            Curve::Round(arc) => arc.nearest_on_circle(position),
        };
        let gap = near.distance - collider.reach(radius);
        if gap > collider.skin() + ELASTIC_TOUCHING * collider.size(radius) {
            return None;
        }
        let (curvature, [behind, ahead]) = match (&curve, near.t2) {
            (Curve::Straight(segment), Some(t2)) => (0.0, side_ends(segment, near.normal, t2)),
            (Curve::Straight(segment), None) => (-near.distance.recip(), cap_ends(segment, position, near)),
            (Curve::Round(arc), _) => arc_track(arc, position),
        };
        let overrun = OVERRUN * collider.skin();
        // A ball that just fits its ring is jammed in it.
        let has_room = curvature.abs() * PROGRESS * collider.size(radius) < 1.0;
        let on_collider = behind <= overrun / 2.0 && ahead >= -overrun / 2.0;
        (on_collider && has_room).then_some(Self {
            origin: position,
            gap,
            normal: near.normal,
            curvature,
            start: time,
            drive: collider.drive,
            ends: [behind - overrun, ahead + overrun],
        })
    }

    pub fn holds(&self, distance: f64) -> bool {
        self.ends[0] <= distance && distance <= self.ends[1]
    }

    /// The point this far along, where it stands `elapsed` seconds after the start.
    pub fn on_track(&self, distance: f64, elapsed: f64) -> TrackPoint {
        let mut offset = self.normal.perp() * distance;
        let mut normal = self.normal;
        if self.curvature * distance != 0.0 {
            let half_turn = direction(-self.curvature * distance / 2.0);
            let midway = half_turn.rotate(normal);
            offset = midway.perp() * (-2.0 * half_turn.y / self.curvature);
            normal = half_turn.rotate(midway);
        }
        let Drive { pivot, velocity, spin } = self.drive;
        let mut position = self.origin + offset + velocity * elapsed;
        let mut arm = self.origin + offset - pivot - velocity * self.start;
        if spin * elapsed != 0.0 {
            let turn = direction(spin * elapsed);
            position += turn.rotate(arm) - arm;
            arm = turn.rotate(arm);
            normal = turn.rotate(normal);
        }
        let velocity = velocity + arm.perp() * spin;
        TrackPoint { position, normal, velocity, acceleration: -arm * (spin * spin), curvature: self.curvature, spin }
    }

    /// The point at which the track begins.
    pub fn here(&self) -> TrackPoint {
        self.on_track(0.0, 0.0)
    }
}

impl TrackPoint {
    /// The acceleration that the collider gives a heap whose ball passes here at this velocity.
    pub fn heap_pull(&self, collider: &Collider, velocity: DVec2) -> f64 {
        if collider.turns_about_pivot() { self.acceleration.length() } else { self.bend(self.speed(velocity)).max(0.0) }
    }

    /// How fast a ball with this velocity runs along the track.
    pub fn speed(&self, velocity: DVec2) -> f64 {
        (velocity - self.velocity).dot(self.normal.perp())
    }

    /// The velocity of a ball that runs along the track at `speed`.
    pub fn velocity_at(&self, speed: f64) -> DVec2 {
        self.velocity + self.normal.perp() * speed
    }

    /// How fast the track accelerates into a ball that would go straight: the wall's own
    /// acceleration, and the centripetal and Coriolis terms.
    pub fn bend(&self, speed: f64) -> f64 {
        self.acceleration.dot(self.normal) + speed * (self.curvature * speed - 2.0 * self.spin)
    }

    /// The push that keeps a ball on the track, for each unit of its mass. A wall cannot pull, so
    /// the ball leaves where this would be negative.
    pub fn load(&self, speed: f64, forces: &Forces) -> f64 {
        self.bend(speed) - forces.acceleration(self.velocity).dot(self.normal)
    }

    /// How fast a ball would speed up along the track without friction.
    pub fn pull(&self, speed: f64, forces: &Forces) -> f64 {
        (forces.acceleration(self.velocity_at(speed)) - self.acceleration).dot(self.normal.perp())
    }

    /// A ball here whose speed along the track grows at this rate.
    pub fn kinematics(&self, speed: f64, gain: f64) -> Kinematics {
        let tangent = self.normal.perp();
        let acceleration = self.normal * self.bend(speed) + tangent * (self.acceleration.dot(tangent) + gain);
        Kinematics { position: self.position, velocity: self.velocity_at(speed), acceleration }
    }

    /// The speed along the normal that a constrained ball needs here. Such a ball goes straight, so it must hop to meet
    /// a wall that bends towards it `seconds` later.
    pub fn aim(&self, velocity: DVec2, size: f64, seconds: f64) -> f64 {
        let bend = self.bend(self.speed(velocity)).max(0.0);
        (AIM_MARGIN * bend * seconds / 2.0).min(hop_speed(bend, AIM_HEIGHT * size))
    }
}

/// To a point, the normal at a wall's tip is only rounding error, so the side runs on past it.
fn nearest_side(segment: &Segment, position: DVec2) -> Option<Nearest> {
    let offset = position - segment.line.anchor;
    let run = segment.line.direction;
    let side = offset.dot(segment.normal);
    let normal = if side < 0.0 { -segment.normal } else { segment.normal };
    (run != DVec2::ZERO).then(|| Nearest {
        distance: side.abs(),
        normal,
        t2: Some(offset.dot(run) / run.length_squared()),
    })
}

fn side_ends(segment: &Segment, normal: DVec2, t2: f64) -> [f64; 2] {
    let length = segment.line.direction.length();
    let forwards = normal.perp().dot(segment.line.direction) > 0.0;
    let behind = if forwards { t2 } else { 1.0 - t2 } * length;
    [-behind, length - behind]
}

/// An end cap is half a circle, and a peg a whole one.
fn cap_ends(segment: &Segment, position: DVec2, near: Nearest) -> [f64; 2] {
    let run = segment.line.direction;
    if run == DVec2::ZERO {
        return [f64::NEG_INFINITY, f64::INFINITY];
    }
    let outward = if (position - segment.line.at(0.5)).dot(run) < 0.0 { -run } else { run };
    let angle = libm::atan2(cross(outward, near.normal), outward.dot(near.normal));
    [-FRAC_PI_2, FRAC_PI_2].map(|edge| (edge - angle) * near.distance)
}

/// The curvature and the ends.
fn arc_track(arc: &Arc, position: DVec2) -> (f64, [f64; 2]) {
    let outward = position - arc.center;
    let distance = outward.length();
    let curvature = if distance > arc.radius { -distance.recip() } else { distance.recip() };
    if arc.span >= TAU {
        return (curvature, [f64::NEG_INFINITY, f64::INFINITY]);
    }
    let middle = direction(arc.start + arc.span / 2.0);
    let angle = libm::atan2(cross(middle, outward), middle.dot(outward));
    let [one, other] = [arc.span / 2.0, -arc.span / 2.0].map(|edge| (angle - edge) / curvature);
    (curvature, [one.min(other), one.max(other)])
}

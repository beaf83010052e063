//! Outlines of everything in the simulation, drawn with gizmos.

use super::resources::Physics;
use crate::physics::geometry::{Curve, Segment, direction};
use crate::physics::{Joint, JointKind, Wall, Zone};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::TAU;

/// Straight lines in a whole circle.
const SIDES: f64 = 48.0;
/// The length of a hit's normal, and of the tick on the solid side of a one-way wall.
const TICK: f64 = 12.0;
/// The hue of joints and links, in degrees.
const JOINT_HUE: f32 = 35.0;

/// Outlines every ball, wall, joint, link, zone and source where the simulation has it, and marks the last frame's hits.
/// It needs Bevy's gizmos, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct DebugDrawPlugin;

/// The gizmo group of [`DebugDrawPlugin`]. Turn it off, or set its line width, in the `GizmoConfigStore`.
#[derive(Clone, Copy, Debug, Default, Reflect, GizmoConfigGroup)]
pub struct CaromGizmos;

impl Plugin for DebugDrawPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<CaromGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(physics: Res<Physics>, mut gizmos: Gizmos<CaromGizmos>) {
    let gizmos = &mut gizmos;
    for (_, wall) in physics.walls() {
        let hue = match wall {
            Wall { drain: true, .. } => 0.0,
            Wall { sensor: true, .. } => 130.0,
            _ if wall.is_jointed() => JOINT_HUE,
            _ => 210.0,
        };
        outline(gizmos, wall, color(hue));
        wall.joint.into_iter().for_each(|joint| mark_joint(gizmos, wall, joint));
    }
    for (_, link) in physics.links() {
        let Some([from, to]) = physics.ends_of(link) else { continue };
        line(gizmos, from, to - from, color(JOINT_HUE));
        circle(gizmos, to, TICK / 4.0, color(JOINT_HUE));
    }
    for zone in physics.zones() {
        outline(gizmos, &Zone::outline(zone), color(50.0));
    }
    for source in physics.sources() {
        circle(gizmos, source.ball.position, source.ball.radius, color(280.0));
        line(
            gizmos,
            source.ball.position,
            source.ball.velocity.normalize_or_zero() * (source.ball.radius + TICK),
            color(280.0),
        );
    }
    for ball in physics.balls() {
        circle(gizmos, ball.position, ball.radius, Color::WHITE);
        line(gizmos, ball.position, ball.velocity / physics.settings().frame_rate, Color::WHITE);
    }
    for hit in physics.hits() {
        line(gizmos, hit.position, hit.normal * TICK, color(25.0));
    }
}

fn color(hue: f32) -> Color {
    Color::hsl(hue, 0.9, 0.65)
}

fn line(gizmos: &mut Gizmos<CaromGizmos>, start: DVec2, run: DVec2, color: Color) {
    gizmos.line_2d(start.as_vec2(), (start + run).as_vec2(), color);
}

fn circle(gizmos: &mut Gizmos<CaromGizmos>, center: DVec2, radius: f64, color: Color) {
    gizmos.circle_2d(center.as_vec2(), radius as f32, color);
}

/// A ring at a hinge, or the line that a slider runs along.
fn mark_joint(gizmos: &mut Gizmos<CaromGizmos>, wall: &Wall, joint: Joint) {
    let (JointKind::Slider { axis, .. }, Some((place, _))) = (joint.kind, wall.joint_motion()) else {
        return circle(gizmos, wall.position, TICK / 2.0, color(JOINT_HUE));
    };
    let along = axis.normalize_or_zero();
    let [back, ahead] =
        joint.limits.map(|limit| if limit.is_finite() { limit - place } else { 4.0 * TICK.copysign(limit) });
    line(gizmos, wall.middle() + along * back, along * (ahead - back), color(JOINT_HUE));
}

fn outline(gizmos: &mut Gizmos<CaromGizmos>, wall: &Wall, color: Color) {
    let reach = wall.half_width();
    for curve in wall.curves() {
        match curve {
            Curve::Straight(Segment { line: side, normal }) => {
                for (end, offset) in [(side.anchor, reach), (side.at(1.0), -reach)] {
                    line(gizmos, side.anchor + normal * offset, side.direction, color);
                    circle(gizmos, end, reach, color);
                }
                if wall.one_way {
                    line(gizmos, side.at(0.5), side.direction.perp().normalize_or_zero() * (reach + TICK), color);
                }
            }
            Curve::Round(arc) => {
                let sides = (SIDES * arc.span / TAU).ceil().max(1.0);
                for radius in [arc.radius - reach, arc.radius + reach] {
                    let outward =
                        (0..=sides as u32).map(|side| direction(arc.start + arc.span * f64::from(side) / sides));
                    gizmos.linestrip_2d(outward.map(|outward| (arc.center + outward * radius).as_vec2()), color);
                }
                if wall.one_way {
                    line(
                        gizmos,
                        curve.at(0.5),
                        (arc.center - curve.at(0.5)).normalize_or_zero() * (reach + TICK),
                        color,
                    );
                }
            }
        }
    }
}

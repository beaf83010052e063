//! The fields of a wall's joint, and of a link.

use super::fields::{key, list, number, optional, optional_pair, pair, row};
use super::tools::{SPRING_STIFFNESS, fitting_mass};
use crate::physics::limits;
use crate::scene::{Barrier, JointKey, Key, LinkKey, LinkTable, Scene, Xy};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{self, Ui};
use std::ops::RangeInclusive;

const MASSES: RangeInclusive<f64> = 1e-3..=1e9;
const STIFFNESSES: RangeInclusive<f64> = 0.0..=1e15;
const DAMPINGS: RangeInclusive<f64> = 0.0..=100.0;
/// The first limits, and the first pull, in degrees or units.
const FIRST_LIMIT: f64 = 30.0;
/// The list of walls to be fixed to has at most this many.
const MOST_LISTED: usize = 200;

/// What moves a wall.
#[derive(Clone, Copy, PartialEq)]
enum Mounting {
    None,
    Joint(JointKey),
    FixedTo(usize),
}

impl Mounting {
    fn name(self, scene: &Scene) -> String {
        match self {
            Self::None => "none".into(),
            Self::Joint(joint) => <&str>::from(joint).into(),
            Self::FixedTo(number) => match scene.numbered_barrier(number) {
                Some((form, _)) => format!("fixed to {} {}", form.table(), number - scene.wall_number(form, 0)),
                None => String::new(),
            },
        }
    }

    /// The barrier with this in place of its own way of moving.
    fn applied_to(self, old: &Barrier) -> Barrier {
        let Barrier { role, armour, points, closed, smooth, center, radius, angles, thickness, .. } = old.clone();
        let Barrier { restitution, friction, one_way, origin, .. } = *old;
        let still = Barrier {
            role,
            armour,
            points,
            closed,
            smooth,
            center,
            radius,
            angles,
            thickness,
            restitution,
            friction,
            one_way,
            origin,
            ..Barrier::default()
        };
        let mass = Some(old.mass.unwrap_or_else(|| fitting_mass(old)));
        match self {
            Self::None => still,
            Self::Joint(JointKey::Hinge) => Barrier { joint: Some(JointKey::Hinge), pivot: old.pivot, mass, ..still },
            Self::Joint(JointKey::Slider) => {
                Barrier { joint: Some(JointKey::Slider), axis: Some(Xy(DVec2::Y)), mass, ..still }
            }
            Self::FixedTo(number) => Barrier { fixed_to: Some(number), mass, ..still },
        }
    }
}

/// `own_number` is the barrier's wall number in the scene.
pub fn joint(ui: &mut Ui, barrier: &mut Barrier, own_number: usize, scene: &Scene) {
    let old = barrier.joint.map(Mounting::Joint).or(barrier.fixed_to.map(Mounting::FixedTo)).unwrap_or(Mounting::None);
    let mut new = old;
    row(ui, "Joint", |ui, label| {
        let list = egui::ComboBox::from_id_salt(label).selected_text(old.name(scene)).show_ui(ui, |ui| {
            let others = scene
                .barriers()
                .enumerate()
                .filter(|(number, (_, other))| other.joint.is_some() && *number != own_number);
            let own = [Mounting::None, Mounting::Joint(JointKey::Hinge), Mounting::Joint(JointKey::Slider)];
            for choice in own.into_iter().chain(others.map(|(number, _)| Mounting::FixedTo(number)).take(MOST_LISTED)) {
                ui.selectable_value(&mut new, choice, choice.name(scene));
            }
        });
        list.response.labelled_by(label);
    });
    if new != old {
        *barrier = new.applied_to(barrier);
    }
    if barrier.is_jointed() {
        let mut mass = barrier.mass.unwrap_or(1.0);
        number(ui, "Mass", &mut mass, MASSES, "");
        barrier.mass = Some(mass).filter(|&mass| barrier.mass.is_some() || mass != 1.0);
    }
    if let Some(joint) = barrier.joint {
        own_joint(ui, barrier, joint);
    }
}

fn own_joint(ui: &mut Ui, barrier: &mut Barrier, joint: JointKey) {
    if let Some(axis) = &mut barrier.axis {
        pair(ui, "Axis", axis, -1.0..=1.0);
        pair(ui, "Velocity", &mut barrier.velocity, limits::VELOCITY);
    } else {
        let middle = Xy(barrier.middle());
        optional_pair(ui, "Pivot", &mut barrier.pivot, middle, limits::COORDINATE);
        number(ui, "Spin", &mut barrier.spin, limits::WALL_SPIN, " °/s");
    }
    optional_pair(ui, "Limits", &mut barrier.limits, Xy(dvec2(-FIRST_LIMIT, FIRST_LIMIT)), limits::COORDINATE);
    if let Some(Xy(limits)) = &mut barrier.limits {
        *limits = dvec2(limits.x.min(0.0), limits.y.max(0.0));
    }
    number(ui, "Stiffness", &mut barrier.stiffness, STIFFNESSES, "");
    if barrier.stiffness > 0.0 {
        number(ui, "Slack at", &mut barrier.rest, limits::COORDINATE, if joint == JointKey::Hinge { "°" } else { "" });
        optional(ui, "Key pulls to", &mut barrier.pull, -FIRST_LIMIT, limits::COORDINATE);
        barrier.key = barrier.pull.map(|_| barrier.key.unwrap_or(Key::Down));
        key(ui, barrier);
    }
    number(ui, "Damping", &mut barrier.damping, DAMPINGS, " /s");
}

pub fn link(ui: &mut Ui, link: &mut LinkTable, is_alone: bool, scene: &Scene) {
    row(ui, "Kind", |ui, label| list(ui, label, &mut link.kind));
    if let Some(anchor) = link.anchor.as_mut().filter(|_| is_alone) {
        pair(ui, "Anchor", anchor, limits::COORDINATE);
    }
    let distance = link.ends(&scene.balls).map_or(0.0, |[from, to]| from.distance(to));
    optional(ui, "Own length", &mut link.length, distance, limits::SIZE);
    if link.kind != LinkKey::Spring {
        link.stiffness = 0.0;
        link.damping = 0.0;
        return;
    }
    if link.stiffness == 0.0 && link.damping == 0.0 {
        link.stiffness = SPRING_STIFFNESS * scene.balls.get(link.ball).map_or(1.0, |ball| ball.ball().mass);
    }
    number(ui, "Stiffness", &mut link.stiffness, STIFFNESSES, "");
    number(ui, "Damping", &mut link.damping, DAMPINGS, " /s");
}

//! The kinds of piece that a run offers, and what each is made of.

use crate::physics::geometry::direction;
use crate::rules::lookahead::PIECE_THICKNESS;
use crate::scene::{BallTable, Barrier, JointKey, LinkKey, LinkTable, Role, Scene, Xy};
use bevy::math::{DVec2, dvec2};
use bevy::utils::default;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Barrel,
    Multiplier,
    Tank,
    Splitter,
    Booster,
    Kicker,
    Refill,
    Battery,
    Bumpers,
    Cauldron,
    Pinwheel,
    Jaws,
    Wrecker,
    YoYo,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.text().0
    }

    /// What it does, in a sentence or two.
    pub fn effect(self) -> &'static str {
        self.text().1
    }

    fn text(self) -> (&'static str, &'static str) {
        match self {
            Self::Barrel => ("Barrel", "A ball that rattles between its two kickers comes out fast."),
            Self::Multiplier => ("Multiplier", "It adds two to a ball's multiplier, where other pieces add one."),
            Self::Tank => ("Tank", "Once a round, it throws twelve sparks as fast as the ball that lit it."),
            Self::Splitter => ("Splitter", "It makes three balls of one."),
            Self::Booster => ("Booster", "It adds half to the speed of a ball that passes."),
            Self::Kicker => ("Kicker", "Bounces off this long wall add speed, and are free."),
            Self::Refill => ("Refill", "It gives four more bounces to a ball that passes."),
            Self::Battery => ("Battery", "This barrel ends in a pit, which saves the speed for your next shot."),
            Self::Bumpers => ("Bumpers", "Three round kickers scatter balls that fly among them."),
            Self::Cauldron => ("Cauldron", "A ball gains speed inside until it finds the way out."),
            Self::Pinwheel => ("Pinwheel", "These hinged kickers spin when struck, and fling the next ball."),
            Self::Jaws => ("Jaws", "Two sprung kickers rattle a ball until it forces them open."),
            Self::Wrecker => ("Wrecker", "Knock it, and it mows a circle through the bricks."),
            Self::YoYo => ("Yo-yo", "Knock it, and it ploughs out through the bricks and springs back."),
        }
    }

    /// The degrees between a ball's path and the way that the piece should run, for the ball to go well into it. Also
    /// the units from its middle back to the place where the ball should arrive.
    pub fn approach(self) -> (f64, f64) {
        match self {
            Self::Barrel | Self::Kicker | Self::Battery => (55.0, 75.0),
            Self::Cauldron | Self::Jaws => (27.5, 37.5),
            _ => (90.0, 0.0),
        }
    }

    /// Its parts, around `center` and running in this direction. Lengths are in units.
    pub fn parts(self, center: DVec2, degrees: f64) -> Scene {
        let along = direction(degrees.to_radians());
        let at = |x: f64, y: f64| center + along.rotate(dvec2(x, y));
        let bar = |role, from, to| Barrier { role, thickness: PIECE_THICKNESS, ..Barrier::chain([from, to]) };
        let gate = |role| vec![bar(role, at(-30.0, 0.0), at(30.0, 0.0))];
        let barrel = [-20.0, 20.0].map(|side| bar(Role::Kicker, at(-70.0, side), at(70.0, side)));
        let mut parts = Scene::default();
        match self {
            Self::Multiplier => parts.walls = gate(Role::Multiplier),
            Self::Splitter => parts.walls = gate(Role::Splitter),
            Self::Booster => parts.walls = gate(Role::Booster),
            Self::Refill => parts.walls = gate(Role::Refill),
            Self::Kicker => parts.walls.push(bar(Role::Kicker, at(-100.0, 0.0), at(100.0, 0.0))),
            Self::Barrel => parts.walls.extend(barrel),
            Self::Battery => {
                parts.walls.extend(barrel);
                parts.walls.push(bar(Role::Drain, at(70.0, -20.0), at(70.0, 20.0)));
            }
            Self::Tank => parts.pegs.push(round(Role::Tank, center, 20.0)),
            Self::Bumpers => {
                let centers = [at(42.0, 0.0), at(-21.0, 36.0), at(-21.0, -36.0)];
                parts.pegs.extend(centers.map(|center| round(Role::Kicker, center, 20.0)));
            }
            Self::Cauldron => {
                let angles = Some(Xy(dvec2(degrees - 145.0, degrees + 145.0)));
                parts.arcs.push(Barrier { angles, thickness: PIECE_THICKNESS, ..round(Role::Kicker, center, 44.0) });
            }
            Self::Pinwheel => {
                let points = [at(-50.0, 0.0), at(50.0, 0.0), center, at(0.0, 50.0), at(0.0, -50.0)].map(Xy).into();
                parts.walls.push(hinged(Barrier { points, ..bar(Role::Kicker, center, center) }, center, 1.0));
            }
            Self::Jaws => {
                for side in [-1.0, 1.0] {
                    let (pivot, tip) = (at(-55.0, 32.0 * side), at(55.0, 5.0 * side));
                    let jaw = hinged(bar(Role::Kicker, pivot, tip), pivot, 6.0);
                    let opening = 25.0 * side;
                    let limits = Some(Xy(dvec2(opening.min(0.0), opening.max(0.0))));
                    parts.walls.push(Barrier { limits, stiffness: 1e5, damping: 5.0, ..jaw });
                }
            }
            Self::Wrecker => {
                parts.balls.push(light_ball(center));
                parts.links.push(LinkTable { kind: LinkKey::Rod, anchor: Some(Xy(at(120.0, 0.0))), ..default() });
            }
            Self::YoYo => {
                parts.balls.push(light_ball(center));
                let anchor = Some(Xy(at(50.0, 0.0)));
                parts.links.push(LinkTable { kind: LinkKey::Spring, anchor, stiffness: 6.0, ..default() });
            }
        }
        parts
    }
}

fn round(role: Role, center: DVec2, radius: f64) -> Barrier {
    Barrier { role, ..Barrier::round(center, radius) }
}

fn hinged(barrier: Barrier, pivot: DVec2, mass: f64) -> Barrier {
    Barrier { joint: Some(JointKey::Hinge), pivot: Some(Xy(pivot)), mass: Some(mass), ..barrier }
}

/// It is lighter than the ball that is fired, so it leaves faster than that came. Drag winds it down.
fn light_ball(center: DVec2) -> BallTable {
    BallTable { mass: Some(0.2), drag: Some(1.2), ..BallTable::new(center, DVec2::ZERO, 18.0) }
}

//! What each tool makes of a drag.

use super::brush::Brush;
use super::edit::Edit;
use crate::physics::geometry::Bounds;
use crate::scene::{
    BallTable, Barrier, Crowd, Form, Grade, JointKey, Key, LinkKey, LinkTable, Origin, Role, Scene, SourceTable, Xy,
    ZoneTable,
};
use bevy::math::{DVec2, dvec2};

/// Seconds of flight that a ball's velocity arrow shows.
pub const ARROW_SECONDS: f64 = 0.25;
const THICKNESS: f64 = 4.0;
const ARMOUR: f64 = 40.0;
/// A new flipper's, in degrees a second and in degrees.
pub const FLIPPER_SPIN: f64 = 1200.0;
pub const FLIPPER_SWING: f64 = 50.0;
/// A new zone's, in units a second squared.
pub const SAND_BRAKING: f64 = 400.0;
/// A new jointed wall's mass for each unit of its length.
const MASS_A_UNIT: f64 = 0.02;
/// A new spring's, for each unit of its ball's mass. The ball then bobs about once a second.
pub const SPRING_STIFFNESS: f64 = 40.0;
const TANK_RADIUS: f64 = 20.0;
const SOURCE_RATE: f64 = 2.0;
/// A new crowd's: in grid steps, the room for each ball and its radius; its speed in steps a second; and its most balls.
const CROWD_SPACING: f64 = 3.0;
const CROWD_RADIUS: f64 = 0.6;
const CROWD_SPEED: f64 = 10.0;
const MOST_IN_CROWD: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Select,
    Line(Role),
    Armour,
    Gate,
    Flipper,
    Hinge,
    Link(LinkKey),
    Zone,
    Source,
    Chain,
    Curve,
    Crowd,
    Box,
    Arc,
    Peg,
    Ball,
    Launcher,
    Tank,
    Paint(Brush),
}

const LINK_HINT: &str = "Drag from a point to a ball, or between two balls. With no ball, it adds one.";

/// How many of them are of use outside a level. They come first.
pub const SCENE_TOOLS: usize = 20;
pub const TOOLS: [(Tool, &str, &str); 34] = [
    (Tool::Select, "Select", "Click or drag a box to select; Shift adds. Drag to move, and drag a handle to reshape."),
    (Tool::Line(Role::Wall), "Wall", "Drag from one end to the other."),
    (Tool::Chain, "Chain", "Click each corner. Enter ends it, and a click on the first corner closes it."),
    (Tool::Curve, "Curve", "Click each point that it is to pass through. Enter ends it."),
    (Tool::Box, "Box", "Drag from corner to corner."),
    (Tool::Arc, "Arc", "Drag from the centre to the middle of the arc."),
    (Tool::Peg, "Peg", "Drag from the centre to the rim."),
    (Tool::Ball, "Ball", "Click to place it, or drag to give it a velocity too."),
    (Tool::Crowd, "Crowd", "Drag a box to fill with balls."),
    (Tool::Line(Role::Sensor), "Sensor", "Drag a line that counts balls and deflects none."),
    (Tool::Flipper, "Flipper", "Drag from the hinge to the tip. The left and right arrows work them."),
    (
        Tool::Gate,
        "One-way",
        "Drag a wall that balls cross only the way that its teeth point. Drawn rightwards, it is a floor.",
    ),
    (Tool::Hinge, "Hinge", "Drag a wall that balls can turn. Select it to move its pivot, or to make it slide."),
    (Tool::Link(LinkKey::Rope), "Rope", LINK_HINT),
    (Tool::Link(LinkKey::Rod), "Rod", LINK_HINT),
    (Tool::Link(LinkKey::Spring), "Spring", LINK_HINT),
    (Tool::Zone, "Zone", "Drag a box of sand, water or slope."),
    (Tool::Source, "Source", "Click where balls are to come from, or drag to give them a velocity too."),
    (Tool::Line(Role::Drain), "Drain", "Drag a line that removes balls."),
    (Tool::Line(Role::Kicker), "Kicker", "Drag a wall that adds speed. In a level its bounces are free."),
    (Tool::Line(Role::Target), "Target", "Drag a target. The first makes the scene a level."),
    (Tool::Armour, "Armour", "Drag a target that breaks only at speed."),
    (Tool::Line(Role::Lock), "Lock", "Drag a target that only a knocked ball breaks."),
    (Tool::Launcher, "Launcher", "Click where shots start."),
    (Tool::Tank, "Tank", "Click to place a tank of sparks."),
    (Tool::Line(Role::Splitter), "Splitter", "Drag a gate that makes three balls of one."),
    (Tool::Line(Role::Booster), "Booster", "Drag a gate that adds half to a ball's speed."),
    (Tool::Line(Role::Refill), "Refill", "Drag a gate that gives four more bounces."),
    (Tool::Line(Role::Multiplier), "Multiplier", "Drag a gate that adds one to a ball's multiplier."),
    (Tool::Paint(Brush::Eraser), "Rub out", "Click or drag over bricks to remove them."),
    (Tool::Paint(Brush::Brick(Grade::Glass)), "Glass", "Click or drag to paint bricks that break at 8."),
    (Tool::Paint(Brush::Brick(Grade::Stone)), "Stone", "Click or drag to paint bricks that break at 30."),
    (Tool::Paint(Brush::Brick(Grade::Steel)), "Steel", "Click or drag to paint bricks that break at 80."),
    (Tool::Paint(Brush::Gem), "Gem", "Click a brick to put a gem in it, or to take one out."),
];

pub fn chain(points: impl IntoIterator<Item = DVec2>, closed: bool) -> Barrier {
    Barrier { closed, thickness: THICKNESS, ..Barrier::chain(points) }
}

impl Tool {
    /// How it is used.
    pub fn hint(self) -> &'static str {
        TOOLS.iter().find(|(tool, ..)| *tool == self).map_or("", |(.., hint)| hint)
    }

    /// What a drag adds, or a click if `from` is `to`. `grid` sizes what a click makes.
    pub fn make(self, from: DVec2, to: DVec2, grid: f64, scene: &Scene) -> Option<Edit> {
        let dragged = from != to;
        let radius = round(from.distance(to), grid);
        let wall = |barrier| dragged.then_some(Edit::AddBarrier(Form::Wall, barrier));
        match self {
            Self::Select | Self::Chain | Self::Curve => None,
            Self::Crowd => dragged.then(|| Edit::AddCrowd(crowd(Bounds::between(from, to), grid))),
            Self::Line(role) => wall(Barrier { role, ..chain([from, to], false) }),
            Self::Armour => wall(Barrier { role: Role::Target, armour: ARMOUR, ..chain([from, to], false) }),
            Self::Gate => wall(Barrier { one_way: true, ..chain([from, to], false) }),
            Self::Flipper => wall(flipper(from, to)),
            Self::Hinge => {
                let plank = chain([from, to], false);
                wall(Barrier { joint: Some(JointKey::Hinge), mass: Some(fitting_mass(&plank)), ..plank })
            }
            Self::Link(kind) => link(kind, [from, to], grid, scene).filter(|_| dragged),
            Self::Box => wall(chain(corners(from, to), true)),
            Self::Zone => {
                let zone = ZoneTable {
                    points: corners(from, to).map(Xy).into(),
                    braking: Some(SAND_BRAKING),
                    ..ZoneTable::default()
                };
                dragged.then_some(Edit::AddZone(zone))
            }
            Self::Source => Some(Edit::AddSource(SourceTable {
                position: Xy(from),
                velocity: Xy((to - from) / ARROW_SECONDS),
                radius: grid,
                rate: SOURCE_RATE,
                origin: Origin::default(),
            })),
            Self::Arc => {
                let angles = Some(Xy((to - from).to_angle().to_degrees().round() + dvec2(-90.0, 90.0)));
                dragged.then_some(Edit::AddBarrier(
                    Form::Arc,
                    Barrier { angles, thickness: THICKNESS, ..Barrier::round(from, radius) },
                ))
            }
            Self::Peg => {
                Some(Edit::AddBarrier(Form::Peg, Barrier::round(from, if dragged { radius } else { 2.0 * grid })))
            }
            Self::Ball => Some(Edit::AddBall(BallTable::new(from, (to - from) / ARROW_SECONDS, grid))),
            Self::Launcher => Some(Edit::PlaceLauncher(to)),
            Self::Tank => {
                Some(Edit::AddBarrier(Form::Peg, Barrier { role: Role::Tank, ..Barrier::round(to, TANK_RADIUS) }))
            }
            Self::Paint(brush) => Some(Edit::Paint(brush, vec![from, to])),
        }
    }
}

/// A mass for a wall that gets a joint, such that a few balls of the usual size can move it.
pub fn fitting_mass(barrier: &Barrier) -> f64 {
    let length: f64 = barrier.points.array_windows().map(|[from, to]| from.0.distance(to.0)).sum();
    ((length + 2.0 * barrier.radius.unwrap_or_default()) * MASS_A_UNIT).round().max(1.0)
}

/// Ties the balls that lie at these places. Where there is none at either, it adds one at the second.
fn link(kind: LinkKey, ends: [DVec2; 2], grid: f64, scene: &Scene) -> Option<Edit> {
    let ball_at = |point: DVec2| {
        scene.balls.iter().rposition(|ball| ball.position.0.distance(point) <= ball.radius.max(grid / 2.0))
    };
    let new_ball = BallTable::new(ends[1], DVec2::ZERO, 2.0 * grid);
    let (ball, to, anchor) = match ends.map(ball_at) {
        [Some(one), Some(other)] if one == other => return None,
        [Some(one), Some(other)] => (other, Some(one), None),
        [Some(ball), None] => (ball, None, Some(Xy(ends[1]))),
        [None, ball] => (ball.unwrap_or(scene.balls.len()), None, Some(Xy(ends[0]))),
    };
    let mass = scene.balls.get(ball).unwrap_or(&new_ball).ball().mass;
    let stiffness = if kind == LinkKey::Spring { SPRING_STIFFNESS * mass } else { 0.0 };
    let link = Edit::AddLink(LinkTable { kind, ball, to, anchor, stiffness, ..LinkTable::default() });
    Some(if ball < scene.balls.len() { link } else { Edit::Several(vec![Edit::AddBall(new_ball), link]) })
}

fn crowd(within: Bounds, grid: f64) -> Crowd {
    let places = (within.size() / (CROWD_SPACING * grid)).floor().max(DVec2::ONE);
    Crowd {
        count: (places.element_product() as usize).min(MOST_IN_CROWD),
        within: [within.min, within.max].map(Xy),
        radius: Xy(DVec2::splat(CROWD_RADIUS * grid)),
        speed: CROWD_SPEED * grid,
        seed: 0,
        origin: Origin::default(),
    }
}

fn corners(from: DVec2, to: DVec2) -> [DVec2; 4] {
    let Bounds { min, max } = Bounds::between(from, to);
    [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)]
}

/// It swings upwards, on the key of the side that its hinge is on.
fn flipper(hinge: DVec2, tip: DVec2) -> Barrier {
    let (key, spin) = if tip.x >= hinge.x { (Key::Left, FLIPPER_SPIN) } else { (Key::Right, -FLIPPER_SPIN) };
    let bat = Barrier { thickness: 3.0 * THICKNESS, ..Barrier::chain([hinge, tip]) };
    Barrier { pivot: Some(Xy(hinge)), spin, swing: Some(FLIPPER_SWING), key: Some(key), ..bat }
}

/// To a tenth of the grid, so that saved numbers stay short.
pub fn round(length: f64, grid: f64) -> f64 {
    (length * 10.0 / grid).round() * grid / 10.0
}

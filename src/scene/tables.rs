//! The file's top level, and the tables for the world and a crowd.

use super::number::{Xy, corners, is_default, is_zero, some_corners, some_whole, whole};
use super::{
    BallTable, Barrier, Brick, BrickTable, Cue, Expect, Form, Level, LinkTable, Origin, SourceTable, ZoneTable,
};
use crate::physics::geometry::Bounds;
use crate::physics::{Ball, Link, Method, Settings, Wall, World};
use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// A whole scene file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// The format version, if the file states one.
    #[serde(deserialize_with = "some_whole")]
    pub version: Option<u32>,
    /// Its name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// A line or two shown with it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub about: String,
    /// The box that the camera fits, in place of the box around everything.
    #[serde(deserialize_with = "some_corners")]
    pub view: Option<[Xy; 2]>,
    /// `[world]`
    #[serde(skip_serializing_if = "is_default")]
    pub world: WorldTable,
    /// `[level]`, which makes the scene a board of the game.
    pub level: Option<Level>,
    /// `[[wall]]`
    #[serde(rename = "wall", skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<Barrier>,
    /// `[[peg]]`
    #[serde(rename = "peg", skip_serializing_if = "Vec::is_empty")]
    pub pegs: Vec<Barrier>,
    /// `[[arc]]`
    #[serde(rename = "arc", skip_serializing_if = "Vec::is_empty")]
    pub arcs: Vec<Barrier>,
    /// `[[bricks]]`
    #[serde(rename = "bricks", skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<BrickTable>,
    /// `[[zone]]`
    #[serde(rename = "zone", skip_serializing_if = "Vec::is_empty")]
    pub zones: Vec<ZoneTable>,
    /// `[[source]]`
    #[serde(rename = "source", skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceTable>,
    /// `[[ball]]`
    #[serde(rename = "ball", skip_serializing_if = "Vec::is_empty")]
    pub balls: Vec<BallTable>,
    /// `[[crowd]]`
    #[serde(rename = "crowd", skip_serializing_if = "Vec::is_empty")]
    pub crowds: Vec<Crowd>,
    /// `[[link]]`
    #[serde(rename = "link", skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<LinkTable>,
    /// `[[at]]`
    #[serde(rename = "at", skip_serializing_if = "Vec::is_empty")]
    pub cues: Vec<Cue>,
    /// `[[expect]]`
    #[serde(rename = "expect", skip_serializing_if = "Vec::is_empty")]
    pub expects: Vec<Expect>,
}

impl Scene {
    /// The list that holds barriers of this form.
    pub fn barriers_of(&mut self, form: Form) -> &mut Vec<Barrier> {
        match form {
            Form::Wall => &mut self.walls,
            Form::Peg => &mut self.pegs,
            Form::Arc => &mut self.arcs,
        }
    }

    /// The barrier at this place in its form's list.
    pub fn barrier(&self, form: Form, index: usize) -> Option<&Barrier> {
        match form {
            Form::Wall => self.walls.get(index),
            Form::Peg => self.pegs.get(index),
            Form::Arc => self.arcs.get(index),
        }
    }

    /// Walls, then pegs, then arcs: the order of their numbers in the simulation.
    pub fn barriers(&self) -> impl Iterator<Item = (Form, &Barrier)> {
        let lists = [(Form::Wall, &self.walls), (Form::Peg, &self.pegs), (Form::Arc, &self.arcs)];
        lists.into_iter().flat_map(|(form, list)| list.iter().map(move |barrier| (form, barrier)))
    }

    /// The barrier with this wall number.
    pub fn numbered_barrier(&self, number: usize) -> Option<(Form, &Barrier)> {
        let forms = [Form::Arc, Form::Peg, Form::Wall];
        let form = forms.into_iter().find(|&form| number >= self.wall_number(form, 0))?;
        Some((form, self.barrier(form, number - self.wall_number(form, 0))?))
    }

    /// The wall number of the barrier at this place in its form's list.
    pub fn wall_number(&self, form: Form, index: usize) -> usize {
        match form {
            Form::Wall => index,
            Form::Peg => self.walls.len() + index,
            Form::Arc => self.walls.len() + self.pegs.len() + index,
        }
    }

    /// Each brick and its square. In the simulation they are numbered after the barriers.
    pub fn bricks(&self) -> impl Iterator<Item = (Bounds, Brick)> {
        self.pictures.iter().flat_map(BrickTable::bricks)
    }

    /// Whether `[[expect]]` names a ball by its id. In version 1, and in a file with no version, it counts the balls
    /// that are left.
    pub fn expects_by_id(&self) -> bool {
        self.version >= Some(2)
    }

    /// How many balls it starts with.
    pub fn ball_count(&self) -> usize {
        self.balls.len() + self.crowds.iter().map(|crowd| crowd.count).sum::<usize>()
    }

    /// The listed balls, then each crowd's.
    pub fn all_balls(&self) -> impl Iterator<Item = Ball> {
        let mut crowded = Vec::new();
        for crowd in &self.crowds {
            let balls = crowd.balls(self, self.balls.iter().map(BallTable::ball).chain(crowded.iter().copied()));
            crowded.extend(balls);
        }
        self.balls.iter().map(BallTable::ball).chain(crowded)
    }

    /// A world with its settings, barriers, balls and links, and nothing else.
    pub(crate) fn world_at_start(&self) -> World {
        let mut world = World::default();
        world.set_settings(self.world.into());
        self.barriers().for_each(|(form, barrier)| _ = world.add_wall(barrier.wall(form)));
        self.all_balls().for_each(|ball| _ = world.add_ball(ball));
        self.all_links().for_each(|link| _ = world.add_link(link));
        world
    }

    /// The links, in the order of their numbers.
    pub fn all_links(&self) -> impl Iterator<Item = Link> {
        self.links.iter().filter_map(|table| table.link(&self.balls))
    }

    /// The wall number of the largest solid closed wall or circle: the one that balls can escape.
    pub fn arena(&self) -> Option<usize> {
        let walls = self.barriers().enumerate().filter(|(_, (_, barrier))| barrier.role.is_solid());
        let closed =
            walls.map(|(index, (form, barrier))| (index, barrier.wall(form))).filter(|(_, wall)| wall.is_closed());
        let sized = closed.map(|(index, wall)| (index, wall.bounds().size().element_product()));
        sized.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(index, _)| index)
    }

    /// Whether it is a level with something to break.
    pub fn is_playable(&self) -> bool {
        self.level.is_some() && self.goal_count() > 0
    }

    /// How many pieces must be broken to clear it.
    pub(crate) fn goal_count(&self) -> usize {
        let targets = self.barriers().filter(|(_, barrier)| barrier.role.is_goal());
        targets.count() + self.bricks().filter(|(_, brick)| brick.is_gem).count()
    }

    /// What the camera should show.
    pub fn bounds(&self) -> Bounds {
        if let Some([a, b]) = self.view {
            return Bounds::between(a.0, b.0);
        }
        let walls = self.barriers().map(|(form, barrier)| {
            let wall = barrier.wall(form);
            let poses = if barrier.turns() { 32 } else { 1 };
            let limits = wall.joint.map(|joint| joint.limits).filter(|[least, most]| most - least < TAU);
            let [first, last] =
                limits.filter(|_| barrier.turns()).unwrap_or([0.0, barrier.full_swing().unwrap_or(TAU)]);
            let posed = |pose| Wall { angle: first + (last - first) * f64::from(pose) / 32.0, ..wall.clone() };
            (0..poses).map(|pose| posed(pose).bounds()).collect()
        });
        let bricks = self.bricks().map(|(square, _)| square);
        let zones = self.zones.iter().map(|zone| zone.zone().outline().bounds());
        let balls = self.all_balls().chain(self.sources.iter().map(|source| source.source().ball));
        let launcher = self.level.iter().map(|level| Bounds::around(level.launcher.0, 0.0));
        // A pendulum needs room to swing in, unless walls say how much it has.
        let is_open = self.arena().is_none();
        let anchors = self.links.iter().filter_map(|table| {
            let reach = if is_open { table.link(&self.balls)?.length } else { 0.0 };
            let anchor = table.anchor?.0;
            Some(Bounds::between(anchor - DVec2::splat(reach), anchor + DVec2::X * reach))
        });
        let all: Bounds = walls
            .chain(launcher)
            .chain(anchors)
            .chain(bricks)
            .chain(zones)
            .chain(balls.map(|ball| Bounds::around(ball.position, ball.radius)))
            .collect();
        let size = all.size().max_element();
        if size > 0.0 {
            all.grown(if is_open { size / 4.0 } else { 0.0 })
        } else {
            Bounds::around(if size == 0.0 { all.min } else { DVec2::ZERO }, 300.0)
        }
    }
}

/// `[world]`: see [`Settings`] for each key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the keys are those of `Settings`")]
pub struct WorldTable {
    pub frame_rate: f64,
    #[serde(skip_serializing_if = "Xy::is_zero")]
    pub gravity: Xy,
    pub restitution: f64,
    #[serde(skip_serializing_if = "is_zero")]
    pub friction: f64,
    #[serde(skip_serializing_if = "is_zero")]
    pub drag: f64,
    #[serde(skip_serializing_if = "is_zero")]
    pub rolling: f64,
    #[serde(skip_serializing_if = "is_zero")]
    pub braking: f64,
    #[serde(skip_serializing_if = "is_default")]
    pub method: Method,
    #[serde(deserialize_with = "whole", skip_serializing_if = "is_default_substeps")]
    pub substeps: u32,
}

fn is_default_substeps(substeps: &u32) -> bool {
    *substeps == Settings::default().substeps
}

impl Default for WorldTable {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl From<Settings> for WorldTable {
    fn from(settings: Settings) -> Self {
        let Settings { frame_rate, gravity, restitution, friction, drag, rolling, braking, method, substeps } =
            settings;
        Self { frame_rate, gravity: Xy(gravity), restitution, friction, drag, rolling, braking, method, substeps }
    }
}

impl From<WorldTable> for Settings {
    fn from(table: WorldTable) -> Self {
        let WorldTable { frame_rate, gravity, restitution, friction, drag, rolling, braking, method, substeps } = table;
        Self { frame_rate, gravity: gravity.0, restitution, friction, drag, rolling, braking, method, substeps }
    }
}

/// `[[crowd]]`: many balls, spread over a box from a seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crowd {
    /// How many.
    #[serde(deserialize_with = "whole")]
    pub count: usize,
    /// Two corners of the box.
    #[serde(deserialize_with = "corners")]
    pub within: [Xy; 2],
    /// The least and greatest radius.
    pub radius: Xy,
    /// Each ball's speed, in units a second, in a random direction.
    #[serde(default)]
    pub speed: f64,
    /// The same seed gives the same crowd.
    #[serde(default, deserialize_with = "whole")]
    pub seed: u64,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

//! What a well-formed file must also satisfy.

use super::{
    Action, BallTable, Barrier, BrickTable, Crowd, Expect, Form, JointKey, Role, Scene, WallMove, Xy, ZoneTable,
};
use crate::physics::Settings;
use crate::physics::limits::{self, OutOfRange, require};

/// The newest format that this program reads, and the one it writes.
pub const VERSION: u32 = 2;
/// The most balls in a scene.
pub const MOST_BALLS: usize = limits::MOST_BALLS;
/// The most wall points, pegs and arcs in a scene, together.
pub const MOST_POINTS: usize = 500_000;
/// The most links in a scene.
pub const MOST_LINKS: usize = 20_000;
/// The latest frame that a script may name.
pub const MOST_FRAMES: u64 = 10_000_000;
/// The most targets, locks and gems in a level, together.
pub const MOST_TARGETS: usize = 128;
/// The most bricks in a level.
pub const MOST_BRICKS: usize = 4000;
/// Two arcs, and their caps.
const PIECES_A_SMOOTH_POINT: usize = 6;
const MOST_GATES: usize = 64;

/// The most times that a crowd's balls may cover its box, unless they are few enough to burst from one spot.
const MOST_COVER: f64 = 10.0;
const MOST_ON_ONE_SPOT: usize = 500;

/// The most loose balls in a level, and its highest frame rate: every aim is a whole flight, run ahead.
const MOST_LEVEL_BALLS: usize = 64;
const MOST_LEVEL_FRAME_RATE: f64 = 240.0;

/// A fault, and the key that it lies at.
pub(super) struct Fault {
    pub table: &'static str,
    pub index: Option<usize>,
    pub key: &'static str,
    /// Which of that key's list is at fault.
    pub item: Option<usize>,
    pub cause: String,
}

pub(super) struct KeyFault(&'static str, String);

impl From<OutOfRange> for KeyFault {
    fn from(fault: OutOfRange) -> Self {
        Self(fault.name, fault.complaint())
    }
}

pub(super) type Checked = Result<(), KeyFault>;

pub(super) fn ensure(holds: bool, key: &'static str, cause: impl ToString) -> Checked {
    if holds { Ok(()) } else { Err(KeyFault(key, cause.to_string())) }
}

fn at(table: &'static str, index: Option<usize>, checked: Checked) -> Result<(), Fault> {
    checked.map_err(|KeyFault(key, cause)| Fault { table, index, key, item: None, cause })
}

pub(super) fn each<T>(table: &'static str, items: &[T], mut check: impl FnMut(&T) -> Checked) -> Result<(), Fault> {
    items.iter().enumerate().try_for_each(|(index, item)| at(table, Some(index), check(item)))
}

fn coordinates<'a>(key: &'static str, points: impl IntoIterator<Item = &'a Xy>) -> Checked {
    points.into_iter().try_for_each(|point| Ok(require(key, limits::COORDINATE, &point.0.to_array())?))
}

impl Scene {
    pub(super) fn validate(&self) -> Result<(), Fault> {
        at("", None, coordinates("view", self.view.iter().flatten()))?;
        at("world", None, Settings::from(self.world).check().map_err(Into::into))?;
        let (mut points, mut goals, mut gates) = (0, 0, 0);
        for (form, list) in [(Form::Wall, &self.walls), (Form::Peg, &self.pegs), (Form::Arc, &self.arcs)] {
            each(form.table(), list, |barrier| {
                points += barrier.points.len().max(1) * if barrier.smooth { PIECES_A_SMOOTH_POINT } else { 1 };
                goals += usize::from(barrier.role.is_goal() && self.level.is_some());
                ensure(
                    points <= MOST_POINTS,
                    "points",
                    format_args!("a scene holds at most {MOST_POINTS} wall points"),
                )?;
                ensure(goals <= MOST_TARGETS, "role", format_args!("a level holds at most {MOST_TARGETS} targets"))?;
                gates += usize::from(barrier.role.is_gate());
                ensure(gates <= MOST_GATES, "role", format_args!("a scene holds at most {MOST_GATES} gates"))?;
                self.check_joint(form, barrier)?;
                check_barrier(form, barrier)
            })?;
        }
        self.check_pictures(goals)?;
        each("zone", &self.zones, |zone| {
            points += zone.points.len();
            ensure(points <= MOST_POINTS, "points", format_args!("a scene holds at most {MOST_POINTS} wall points"))?;
            check_zone(zone)
        })?;
        each("source", &self.sources, |source| {
            ensure(self.level.is_none(), "position", "a level cannot have a source")?;
            Ok(source.source().check()?)
        })?;
        if let Some(level) = &self.level {
            let cause = format!("in a level it is at most {MOST_LEVEL_FRAME_RATE}");
            at("world", None, ensure(self.world.frame_rate <= MOST_LEVEL_FRAME_RATE, "frame_rate", cause))?;
            at(
                "level",
                None,
                coordinates("launcher", [&level.launcher]).and(ensure(level.par > 0, "par", "must be at least 1")),
            )?;
        }
        let mut balls = 0;
        let mut count = |key, more: usize| {
            balls += more;
            let (what, most) = if self.level.is_some() { ("level", MOST_LEVEL_BALLS) } else { ("scene", MOST_BALLS) };
            ensure(balls <= most, key, format_args!("a {what} holds at most {most} balls"))
        };
        each("ball", &self.balls, |ball| count("position", 1).and(check_ball(ball)))?;
        each("crowd", &self.crowds, |crowd| count("count", crowd.count).and(check_crowd(crowd)))?;
        self.check_links()?;
        each("at", &self.cues, |cue| {
            check_frame(cue.frame)?;
            ensure(cue.actions().next().is_some(), "frame", "nothing happens here; add a key such as `spawn`")?;
            cue.actions().try_for_each(|action| self.check_action(&action))
        })?;

        each("expect", &self.expects, self.expect_checker())
    }

    /// The level has this many targets and locks.
    fn check_pictures(&self, mut goals: usize) -> Result<(), Fault> {
        let mut bricks = 0;
        each("bricks", &self.pictures, |picture| {
            ensure(self.level.is_some(), "rows", "bricks need a [level] table")?;
            check_picture(picture)?;
            bricks += picture.bricks().count();
            goals += picture.bricks().filter(|(_, brick)| brick.is_gem).count();
            ensure(bricks <= MOST_BRICKS, "rows", format_args!("a level holds at most {MOST_BRICKS} bricks"))?;
            ensure(goals <= MOST_TARGETS, "rows", format_args!("a level holds at most {MOST_TARGETS} gems and targets"))
        })?;
        let mut pictures = self.pictures.iter().enumerate();
        let stray = pictures.find_map(|(index, picture)| Some((index, picture.stray_letter()?)));
        let Some((index, (cell, letter))) = stray else { return Ok(()) };
        let place = cell.x + 1;
        let cause = format!(
            "letter {place} of this row is {letter:?}; use o, x or # for a brick, O, X or @ for a gem, and . for none"
        );
        Err(Fault { table: "bricks", index: Some(index), key: "rows", item: Some(cell.y as usize), cause })
    }

    /// Removes the expectations that a change has left without meaning, such as those of a ball that is gone.
    #[cfg(feature = "game")]
    pub(crate) fn drop_impossible_expects(&mut self) {
        let mut expects = std::mem::take(&mut self.expects);
        let check = self.expect_checker();
        expects.retain(|expect| check(expect).is_ok());
        drop(check);
        self.expects = expects;
    }

    fn expect_checker(&self) -> impl Fn(&Expect) -> Checked {
        let counts = self.id_counts();
        let energy = std::cell::LazyCell::new(|| self.world_at_start().energy());
        move |expect| {
            let has_ratio = expect.energy_ratio.is_none() || *energy > 0.0;
            ensure(has_ratio, "energy_ratio", "needs a positive energy at frame 0")?;
            self.check_expect(expect, count_at(&counts, expect.frame))
        }
    }

    /// The most ids that can have been given to balls, from each frame on.
    pub(super) fn id_counts(&self) -> Vec<(u64, usize)> {
        let mut count = self.ball_count();
        let at_start = (0, count);
        let splits = self.barriers().any(|(_, barrier)| matches!(barrier.role, Role::Splitter | Role::Tank));
        if !self.sources.is_empty() || !self.pictures.is_empty() || splits {
            return vec![at_start, (1, usize::MAX)];
        }
        let mut cues: Vec<_> = self.cues.iter().collect();
        cues.sort_by_key(|cue| cue.frame);
        let later = cues.into_iter().map(|cue| {
            count += cue.ball_count.unwrap_or(0) + cue.fit_count.unwrap_or(0);
            count += usize::from(cue.spawn.is_some()) + usize::from(cue.shoot.is_some());
            (cue.frame + 1, count)
        });
        std::iter::once(at_start).chain(later).collect()
    }

    fn check_action(&self, action: &Action) -> Checked {
        if let Some(settings) = action.applied_to(Settings::default()) {
            return Ok(settings.check()?);
        }
        match action {
            Action::Radius(radius) => require("radius", limits::SIZE, &[*radius])?,

            Action::BallCount(count) => check_count("ball_count", *count)?,
            Action::FitCount(count) => check_count("fit_count", *count)?,
            Action::MoveBall(moved) => coordinates("move_ball", [&moved.to])?,
            Action::Hold(hold) => coordinates("hold", [&hold.at])?,
            Action::Throw(throw) => require("throw", limits::VELOCITY, &throw.velocity.0.to_array())?,

            Action::MoveWall(WallMove { wall, by, turn }) => {
                self.check_wall_number("move_wall", *wall)?;
                require("move_wall", limits::COORDINATE, &[by.0.x, by.0.y, *turn])?;
            }
            Action::RemoveWall(wall) => self.check_wall_number("remove_wall", *wall)?,
            Action::Winch(winch) => {
                self.check_link_number("winch", winch.link)?;
                require("winch", limits::SIZE, &[winch.length, winch.speed.unwrap_or(0.0)])?;
            }
            Action::RemoveLink(link) => self.check_link_number("remove_link", *link)?,
            Action::LaunchSpeed(speed) => {
                ensure(self.level.is_some(), "launch_speed", "needs a [level] table")?;
                require("launch_speed", 1.0..=300.0, &[*speed])?;
            }
            Action::Gain(gain) => {
                ensure(self.level.is_some(), "gain", "needs a [level] table")?;
                require("gain", 1.0..=2.0, &[*gain])?;
            }
            Action::Speed(speed) => require("speed", limits::SIZE, &[*speed])?,
            Action::WallPace(pace) => require("wall_pace", 0.0..=100.0, &[*pace])?,
            Action::Spawn(ball) => {
                check_ball(ball).map_err(|KeyFault(key, cause)| KeyFault("spawn", format!("`{key}` {cause}")))?
            }
            Action::Paddle(point) => coordinates("paddle", [point])?,
            Action::Shoot(angle) => {
                ensure(self.level.is_some(), "shoot", "needs a [level] table")?;
                require("shoot", 10.0..=170.0, &[*angle])?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn check_wall_number(&self, key: &'static str, wall: usize) -> Checked {
        let count = self.walls.len() + self.pegs.len() + self.arcs.len();
        ensure(wall < count, key, format_args!("there is no wall {wall}: the scene has {count}, counted from 0"))
    }

    fn check_expect(&self, expect: &Expect, balls: usize) -> Checked {
        check_frame(expect.frame)?;
        let Expect { frame, ball, tolerance, .. } = *expect;
        ensure(expect.expects_anything(), "frame", "nothing is expected here; add a key such as `position`")?;
        let number = ball.unwrap_or(0);
        let exists = number < balls || ball.is_none() && !expect.is_about_a_ball();
        ensure(
            exists,
            "ball",
            format_args!("there is no ball {number} at frame {frame}: the scene has {balls}, counted from 0"),
        )?;
        if let Some(wall) = expect.wall {
            self.check_wall_number("wall", wall)?;
            let has_both = expect.ball.is_some() || expect.is_about_a_ball();
            ensure(!has_both, "wall", "cannot go with `ball`, `position` or `within`; give the ball its own table")?;
        }
        ensure(expect.wall.is_some() || expect.shift.is_none(), "shift", "needs a `wall`")?;
        ensure(expect.wall.is_some() || expect.angle.is_none(), "angle", "needs a `wall`")?;
        if let Some(wall) = expect.inside {
            let closed = self.walls.get(wall).is_some_and(|wall| wall.closed);
            ensure(closed, "inside", format_args!("there is no closed wall {wall}; walls are counted from 0"))?;
        }
        ensure(expect.targets_left.is_none() || self.level.is_some(), "targets_left", "needs a [level] table")?;
        // Balls may fly out of the range that they start in, but never this far.
        let (any, size) = (-1e100..=1e100, 0.0..=1e100);
        let pairs = [
            ("position", expect.position),
            ("shift", expect.shift),
            ("velocity", expect.velocity),
            ("momentum", expect.momentum),
            ("energy_ratio", expect.energy_ratio),
        ];
        for (key, pair) in
            pairs.into_iter().chain(expect.within.into_iter().flatten().map(|corner| ("within", Some(corner))))
        {
            require(key, any.clone(), &pair.unwrap_or_default().0.to_array())?;
        }
        let is_in_order = expect.energy_ratio.is_none_or(|range| range.0.x <= range.0.y);
        ensure(is_in_order, "energy_ratio", "needs the lower number first")?;
        let names_a_ball_in_vain = expect.ball.is_some() && !expect.is_about_a_ball() && expect.momentum.is_some();
        ensure(!names_a_ball_in_vain, "ball", "does not apply to momentum, which is that of all the balls")?;
        require("angle", any.clone(), expect.angle.as_slice())?;
        require("spin", any, expect.spin.as_slice())?;
        for (key, limit) in
            [("tolerance", tolerance), ("max_speed", expect.max_speed), ("max_overlap", expect.max_overlap)]
        {
            require(key, size.clone(), limit.as_slice())?;
        }
        Ok(())
    }
}

/// The count that holds at a frame, of those that [`Scene::id_counts`] lists.
pub(super) fn count_at(counts: &[(u64, usize)], frame: u64) -> usize {
    counts[counts.partition_point(|&(from, _)| from <= frame) - 1].1
}

fn check_frame(frame: u64) -> Checked {
    ensure(frame <= MOST_FRAMES, "frame", format_args!("must be at most {MOST_FRAMES}"))
}

fn check_count(key: &'static str, count: usize) -> Checked {
    ensure(count <= MOST_BALLS, key, format_args!("must be at most {MOST_BALLS}"))
}

fn check_ball(ball: &BallTable) -> Checked {
    ball.ball().check()?;
    ensure(ball.color.is_none() || ball.rgb().is_some(), "color", "must be written \"#rrggbb\"")
}

fn check_picture(picture: &BrickTable) -> Checked {
    let most = BrickTable::MOST_CELLS;
    let fits = picture.rows.len() <= most && picture.rows.iter().all(|row| row.chars().count() <= most);
    ensure(fits, "rows", format_args!("a picture is at most {most} letters wide and high"))?;
    require("corner", -1e6..=1e6, &picture.corner.0.to_array())?;
    Ok(require("size", 1.0..=1e3, &[picture.size])?)
}

fn check_zone(zone: &ZoneTable) -> Checked {
    ensure(zone.points.len() >= 3, "points", "a zone needs at least 3")?;
    Ok(zone.zone().check()?)
}

fn check_flipper(barrier: &Barrier) -> Checked {
    let Some(swing) = barrier.swing else {
        let cause = "needs `swing`, the degrees that a flipper turns by, or a joint's `pull`";
        return ensure(barrier.key.is_none() || barrier.pull.is_some(), "key", cause);
    };
    require("swing", -360.0..=360.0, &[swing])?;
    require("spin", limits::WALL_SPIN, &[barrier.spin])?;
    ensure(barrier.key.is_some(), "swing", "needs key = \"left\" or \"right\"")?;
    ensure(barrier.spin != 0.0, "swing", "needs `spin`, the degrees a second at which the flipper turns")
}

fn check_crowd(crowd: &Crowd) -> Checked {
    coordinates("within", &crowd.within)?;
    require("radius", limits::SIZE, &crowd.radius.0.to_array())?;
    require("speed", limits::SIZE, &[crowd.speed])?;
    let cover = crowd.cover();
    let cause = format_args!(
        "these balls would cover their box {cover:.0} times over, and the most is {MOST_COVER}; \
         lower `count` or `radius`, or widen `within`"
    );
    ensure(cover <= MOST_COVER || crowd.count <= MOST_ON_ONE_SPOT, "count", cause)
}

fn check_barrier(form: Form, barrier: &Barrier) -> Checked {
    let chain = form == Form::Wall;
    // Each key, whether it is given, whether this form takes it, and whether it needs it.
    let keys = [
        ("points", !barrier.points.is_empty(), chain, chain),
        ("closed", barrier.closed, chain, false),
        ("smooth", barrier.smooth, chain, false),
        ("pivot", barrier.pivot.is_some(), chain || barrier.joint == Some(JointKey::Hinge), false),
        ("center", barrier.center.is_some(), !chain, !chain),
        ("radius", barrier.radius.is_some(), !chain, !chain),
        ("angles", barrier.angles.is_some(), form == Form::Arc, false),
        ("one_way", barrier.one_way, form != Form::Peg, false),
    ];
    for (key, given, taken, needed) in keys {
        ensure(given || !needed, key, format_args!("is missing or empty, and every [[{}]] needs it", form.table()))?;
        ensure(taken || !given, key, format_args!("does not belong in [[{}]]", form.table()))?;
    }
    let needs_corners = barrier.closed || barrier.one_way || barrier.turns();
    ensure(!barrier.smooth || !needs_corners, "smooth", "a smooth wall cannot be closed or one-way, and cannot turn")?;
    coordinates("points", &barrier.points)?;
    coordinates("center", &barrier.center)?;
    coordinates("pivot", &barrier.pivot)?;
    coordinates("angles", &barrier.angles)?;
    require("armour", limits::SIZE, &[barrier.armour])?;
    ensure(barrier.armour == 0.0 || barrier.role == Role::Target, "armour", "needs role = \"target\"")?;
    require("travel", 1e-12..=*limits::SIZE.end(), barrier.travel.as_slice())?;
    check_flipper(barrier)?;
    Ok(barrier.wall(form).check()?)
}

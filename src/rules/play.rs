//! A scene in progress: everything about it that the physics does not hold.

use super::bodies::Bodies;
use super::game::Game;
use super::machinery::Machinery;
use super::shot::Shot;
use super::sliders;
use crate::physics::geometry::direction;
use crate::physics::{self, Ball, Birth, Budget, Hit, Obstacle, Progress, Referee, Ruling, WallId};
use crate::scene::{Action, Brick, Scene, SourceTable, ZoneTable};
use bevy::math::DVec2;
use std::sync::Arc;

#[derive(Clone, bevy::prelude::Resource)]
pub struct Play {
    pub scene: Arc<Scene>,
    pub frame: u64,
    pub seconds: f64,
    /// The length of the frame that is being swept.
    frame_seconds: f64,
    pub game: Option<Game>,
    pub machinery: Machinery,
    /// The wall that balls can escape from.
    pub arena: Option<WallId>,
    /// The serials of the balls that began outside it, and so cannot escape, in order.
    outsiders: Arc<Vec<u64>>,
    /// How many times balls have reached sensors.
    pub sensed: usize,
}

impl Play {
    pub fn act(&mut self, action: &Action, bodies: &mut impl Bodies) {
        let settings = bodies.state().settings();
        let count = bodies.state().ball_count();
        match *action {
            Action::FrameRate(_)
            | Action::Gravity(_)
            | Action::Restitution(_)
            | Action::Friction(_)
            | Action::Drag(_)
            | Action::Rolling(_)
            | Action::Braking(_)
            | Action::Method(_) => {
                bodies.set_settings(action.applied_to(settings).unwrap_or(settings));
            }
            Action::Radius(radius) => sliders::set_radius(bodies, radius),
            Action::Speed(speed) => sliders::set_speed(bodies, speed),
            Action::WallPace(pace) => self.machinery.set_pace(pace, bodies),
            Action::Paddle(point) => self.machinery.send_paddles(point.0),
            Action::Press(key) => self.machinery.hold(key, true, bodies),
            Action::Release(key) => self.machinery.hold(key, false, bodies),
            Action::Shoot(angle) => {
                if let Some(game) = &mut self.game {
                    game.fire(angle, self.seconds, bodies);
                }
            }
            // A level's balls are its own: the shot must stay the last of them.
            Action::BallCount(_) | Action::Spawn(_) if self.game.is_some() => {}
            Action::BallCount(wanted) if wanted < count => bodies.keep_balls(wanted),
            Action::BallCount(wanted) => {
                let balls = sliders::more_balls(bodies.state(), &self.scene, self.arena, self.frame, wanted - count);
                self.add(balls, bodies);
            }
            Action::Spawn(ref ball) => self.add(vec![ball.ball()], bodies),
        }
    }

    fn add(&mut self, balls: Vec<Ball>, bodies: &mut impl Bodies) {
        self.note_outsiders(bodies.state(), bodies.state().next_serial(), balls.iter().map(|ball| ball.position));
        bodies.add_balls(balls);
    }

    fn note_births(&mut self, state: &physics::World) {
        let Some((first, arena)) = state.births().first().zip(self.arena.and_then(|arena| state.wall(arena))) else {
            return;
        };
        // Each place is carried along with the arena, from the ball's birth to the frame's end.
        let carried = |birth: &Birth| {
            let then = arena.after((birth.t - 1.0) / state.settings().frame_rate);
            arena.position + direction(arena.angle - then.angle).rotate(birth.ball.position - then.position)
        };
        self.note_outsiders(state, first.serial, state.births().iter().map(carried));
    }

    /// New balls at these places have the serials from `first` on.
    fn note_outsiders(&mut self, state: &physics::World, first: u64, places: impl Iterator<Item = DVec2>) {
        let Some(arena) = self.arena.and_then(|arena| state.wall(arena)) else { return };
        let inside = arena.encloses_each(places);
        if inside.contains(&false) {
            let outsiders = Arc::make_mut(&mut self.outsiders);
            outsiders.retain(|&serial| state.ball_with_serial(serial).is_some());
            outsiders.extend((first..).zip(inside).filter(|&(_, inside)| !inside).map(|(serial, _)| serial));
        }
    }

    pub fn before_frame(&mut self, bodies: &mut impl Bodies) {
        self.frame_seconds = bodies.state().settings().frame_rate.recip();
        self.machinery.drive(bodies);
    }

    /// To be called for each copy that a ruling makes, before any of its hits.
    pub(super) fn welcome_copy(&mut self) {
        if let Some(Game { shot: Some(shot), flight: Some(_), .. }) = &mut self.game {
            shot.welcome();
        }
    }

    /// To be called with each batch of hits.
    pub fn count_crossings(&mut self, state: &physics::World) {
        if self.machinery.has_sensors {
            let is_piece = |obstacle| self.game.as_ref().is_some_and(|game| game.piece(obstacle).role.is_gate());
            let is_sensor = |id| state.wall(id).is_some_and(|wall| !wall.drain) && !is_piece(Obstacle::Sensor(id));
            self.sensed +=
                state.hits().iter().filter(|hit| matches!(hit.obstacle, Obstacle::Sensor(id) if is_sensor(id))).count();
        }
    }

    /// Returns whether it edited anything.
    pub fn after_frame(&mut self, bodies: &mut impl Bodies) -> bool {
        let seconds = bodies.state().settings().frame_rate.recip();
        self.frame += 1;
        self.seconds += seconds;
        self.note_births(bodies.state());
        self.game.as_mut().is_some_and(|game| game.after_frame(seconds, bodies))
    }

    /// How many balls that began inside the arena are now outside it.
    pub fn escaped(&self, state: &physics::World) -> usize {
        let Some(arena) = self.arena.and_then(|arena| state.wall(arena)) else { return 0 };
        let inside = arena.encloses_each(state.balls().map(|ball| ball.position));
        let is_outsider = |index: usize| self.outsiders.binary_search(&state.serial(index)).is_ok();
        (0..inside.len()).filter(|&index| !inside[index] && !is_outsider(index)).count()
    }
}

impl Referee for Play {
    fn rule(&mut self, hit: &Hit) -> Ruling {
        let now = self.seconds + hit.t * self.frame_seconds;
        self.game.as_mut().map(|game| game.judge(hit, now)).unwrap_or_default()
    }

    fn welcome(&mut self, _: &Birth) {
        self.welcome_copy();
    }
}

/// A scene's whole state without entities: a snapshot to return to, or a copy to run ahead.
#[derive(Clone)]
pub struct Rollout {
    pub state: physics::World,
    pub play: Play,
}

impl Rollout {
    pub fn new(scene: Arc<Scene>) -> Self {
        let mut state = physics::World::default();
        state.set_settings(scene.world.into());
        let refereed = scene.level.is_some();
        for (form, barrier) in scene.barriers() {
            state.add_wall(barrier.wall(form));
        }
        for (square, _) in scene.bricks() {
            state.add_wall(Brick::wall(square));
        }
        state.set_zones(scene.zones.iter().map(ZoneTable::zone).collect());
        state.set_sources(scene.sources.iter().map(SourceTable::source).collect());
        state.reserve_balls(scene.ball_count());
        for ball in scene.all_balls() {
            state.add_ball(Ball { refereed, ..ball });
        }
        let game = Game::new(&scene);
        let machinery = Machinery::new(&scene);
        let arena = scene.arena().map(WallId);
        let frame_seconds = scene.world.frame_rate.recip();
        let outsiders = Arc::default();
        let mut play =
            Play { scene, frame: 0, seconds: 0.0, frame_seconds, game, machinery, arena, outsiders, sensed: 0 };
        play.note_outsiders(&state, 0, state.balls().map(|ball| ball.position));
        Self { state, play }
    }

    /// A frame that is paused is finished first.
    pub fn act(&mut self, action: &Action) {
        if self.state.is_mid_frame() {
            self.step();
        }
        self.play.act(action, &mut self.state);
    }

    pub fn step(&mut self) {
        self.advance(&mut { Budget::UNLIMITED }, |_| {});
    }

    pub fn run_to(&mut self, frame: u64) {
        while self.play.frame < frame {
            self.step();
        }
    }

    /// Works on a frame. If that ends, `watch` sees it before a finished shot is cleared away.
    pub fn advance(&mut self, budget: &mut Budget, watch: impl FnOnce(&Self)) -> Progress {
        if !self.state.is_mid_frame() {
            self.play.before_frame(&mut self.state);
        }
        let progress = self.state.advance_with(budget, &mut self.play);
        self.play.count_crossings(&self.state);
        if progress == Progress::Finished {
            watch(self);
            self.play.after_frame(&mut self.state);
        }
        progress
    }

    /// The shot that is in the air, or else the last.
    pub fn shot(&self) -> Option<&Shot> {
        self.play.game.as_ref()?.shot.as_ref()
    }

    /// Fires, and runs until the shot is over.
    pub fn fly(&mut self, degrees: f64) {
        self.act(&Action::Shoot(degrees));
        while self.in_flight() {
            self.step();
        }
    }

    pub fn in_flight(&self) -> bool {
        self.play.game.as_ref().is_some_and(|game| game.flight.is_some())
    }
}

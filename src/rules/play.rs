//! A scene in progress: everything about it that the physics does not hold.

use super::bodies::Bodies;
use super::game::GAIN;
use super::game::Game;
use super::game::Shot;
use super::sandbox::Floor;
use super::sandbox::Machinery;
use super::sandbox::Room;
use super::sandbox::Setting;
use super::sandbox::Sliders;
use super::sandbox::hand;
use crate::physics::geometry::direction;
use crate::physics::{
    self, Ball, BallId, Birth, Budget, Hit, LinkId, Obstacle, Progress, Referee, Ruling, Wall, WallId,
};
use crate::scene::{Action, Brick, Hold, Role, Scene, SourceTable, ZoneTable};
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
    pub sliders: Sliders,
    pub held: Option<Hold>,
    /// The wall that balls can escape from.
    pub arena: Option<WallId>,
    /// The balls that began outside it, and so cannot escape, in order.
    outsiders: Arc<Vec<BallId>>,
    /// How many times balls have reached sensors.
    pub sensed: usize,
    /// How many times the naive test has let a ball through a wall.
    pub tunnelled: usize,
}

impl Play {
    pub fn act(&mut self, action: &Action, bodies: &mut impl Bodies) {
        if let Some(settings) = action.applied_to(bodies.state().settings()) {
            return bodies.set_settings(settings);
        }
        match (action, &mut self.game) {
            (&Action::Radius(radius), _) => self.sliders.set_radius(bodies, radius),
            (&Action::Speed(speed), _) => self.sliders.set_speed(bodies, speed),
            (&Action::WallPace(pace), _) => self.machinery.set_pace(pace, bodies),
            (&Action::Paddle(point), _) => self.machinery.send_paddles(point.0),
            (&Action::Press(key), _) => self.machinery.hold(key, true, bodies),
            (&Action::Release(key), _) => self.machinery.hold(key, false, bodies),
            (&Action::Winch(winch), _) => self.machinery.start_winch(winch),
            (&Action::RemoveLink(link), _) => bodies.remove_link(LinkId(link)),
            (&Action::Shoot(angle), Some(game)) => game.fire(angle, self.seconds, bodies),
            (&Action::LaunchSpeed(speed), Some(game)) => game.set_launch_speed(speed),
            (&Action::Gain(gain), Some(game)) => game.set_gain(gain),
            // A level's balls and walls are its own: none may be added, moved or removed.
            (_, Some(_)) => {}
            (_, None) => self.rearrange(action, bodies),
        }
    }

    /// The actions that add, move or remove things.
    fn rearrange(&mut self, action: &Action, bodies: &mut impl Bodies) {
        let state = bodies.state();
        let floor = || Floor::of(state, &self.scene, self.arena);
        match *action {
            Action::BallCount(count) if count < state.ball_count() => bodies.keep_balls(count),
            Action::BallCount(count) => {
                let others: Vec<Ball> = state.balls().collect();
                self.add(floor().scatter(&others, self.frame, count - others.len()), bodies);
            }
            Action::FitCount(count) => {
                let setting = Setting { floor: &floor(), room: Room::of(&self.scene), frame: self.frame };
                let balls = self.sliders.set_count(bodies, count, setting);
                self.add(balls, bodies);
            }
            Action::Spawn(ref ball) => {
                self.sliders.note_mass(state.next_ball_id(), ball);
                self.add(vec![ball.ball()], bodies);
            }
            Action::MoveBall(moved) => hand::set_position(bodies, BallId(moved.ball), moved.to.0),
            Action::Hold(hold) => self.held = Some(hold),
            Action::Throw(throw) => {
                self.held.take_if(|held| held.ball == throw.ball);
                hand::set_velocity(bodies, BallId(throw.ball), throw.velocity.0);
            }
            Action::RemoveBall(ball) => bodies.remove_ball(BallId(ball)),
            Action::MoveWall(wall_move) => self.machinery.move_wall(wall_move, bodies),
            Action::RemoveWall(wall) => {
                self.arena.take_if(|arena| arena.0 == wall);
                bodies.remove_wall(WallId(wall));
            }
            _ => {}
        }
    }

    fn add(&mut self, balls: Vec<Ball>, bodies: &mut impl Bodies) {
        self.note_outsiders(bodies.state(), bodies.state().next_ball_id(), balls.iter().map(|ball| ball.position));
        bodies.add_balls(balls);
    }

    fn note_births(&mut self, state: &physics::World) {
        let Some((first, arena)) = state.births().first().zip(self.arena.and_then(|arena| state.wall(arena))) else {
            return;
        };
        // Each place is carried along with the arena, from the ball's birth until the arena stalls or the frame ends.
        let stall = state.stalls().iter().find(|stall| Some(stall.wall) == self.arena);
        let stopped_at = stall.map_or(1.0, |stall| stall.t);
        let carried = |birth: &Birth| {
            let then = arena.after((birth.t - stopped_at).min(0.0) / state.settings().frame_rate);
            arena.position + direction(arena.angle - then.angle).rotate(birth.ball.position - then.position)
        };
        self.note_outsiders(state, first.id, state.births().iter().map(carried));
    }

    /// New balls at these places have the ids from `first` on.
    fn note_outsiders(&mut self, state: &physics::World, first: BallId, places: impl Iterator<Item = DVec2>) {
        let Some(arena) = self.arena.and_then(|arena| state.wall(arena)) else { return };
        let inside = arena.encloses_each(places);
        if inside.contains(&false) {
            let outsiders = Arc::make_mut(&mut self.outsiders);
            outsiders.retain(|&id| state.index_of(id).is_some());
            outsiders.extend((first.0..).zip(inside).filter(|&(_, inside)| !inside).map(|(id, _)| BallId(id)));
        }
    }

    pub fn before_frame(&mut self, bodies: &mut impl Bodies) {
        self.frame_seconds = bodies.state().settings().frame_rate.recip();
        self.machinery.drive(bodies);
        if let Some(hold) = self.held {
            hand::lead(bodies, hold);
        }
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
        self.tunnelled += bodies.state().tunnels().len();
        self.note_births(bodies.state());
        self.machinery.follow_stalls(bodies.state());
        self.game.as_mut().is_some_and(|game| game.after_frame(seconds, bodies))
    }

    /// How many balls that began inside the arena are now outside it.
    pub fn escaped(&self, state: &physics::World) -> usize {
        let Some(arena) = self.arena.and_then(|arena| state.wall(arena)) else { return 0 };
        let inside = arena.encloses_each(state.balls().map(|ball| ball.position));
        let outside = state.ball_ids().iter().zip(inside).filter(|&(_, inside)| !inside);
        outside.filter(|(id, _)| self.outsiders.binary_search(id).is_err()).count()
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
            // In a level it is the rules that add the speed.
            let kick = (barrier.role == Role::Kicker && !refereed).then_some(GAIN);
            state.add_wall(Wall { restitution: barrier.restitution.or(kick), ..barrier.wall(form) });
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
        for link in scene.all_links() {
            state.add_link(link);
        }
        let mut play = Play {
            frame: 0,
            seconds: 0.0,
            frame_seconds: scene.world.frame_rate.recip(),
            game: Game::new(&scene, &state),
            machinery: Machinery::new(&scene),
            sliders: Sliders::new(&scene),
            held: None,
            arena: scene.arena().map(WallId),
            outsiders: Arc::default(),
            sensed: 0,
            tunnelled: 0,
            scene,
        };
        play.note_outsiders(&state, BallId(0), state.balls().map(|ball| ball.position));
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
        self.follow_shot(&mut { Budget::UNLIMITED }, |_| {});
    }

    /// Runs frames while a shot is in the air, for as long as the budget lasts. `watch` sees the end of each.
    pub fn follow_shot(&mut self, budget: &mut Budget, mut watch: impl FnMut(&Self)) {
        while self.in_flight() && !budget.is_spent() {
            self.advance(budget, &mut watch);
        }
    }

    pub fn in_flight(&self) -> bool {
        self.play.game.as_ref().is_some_and(|game| game.flight.is_some())
    }
}

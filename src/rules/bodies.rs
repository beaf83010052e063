//! What the rules do to a simulation, whether it is entities or a bare copy.

use crate::physics::{self, Ball, BallId, LinkId, Settings, Swing, WallId, limits};
use crate::{CaromSettings, Joint, Link, Physics, Source, Spin, TurnTo, Velocity, ball_bundle, wall_bundle};
use bevy::math::DVec2;
use bevy::prelude::*;

pub(super) fn within_limits(velocity: DVec2) -> DVec2 {
    velocity.clamp_length_max(limits::VELOCITY.end() / 2.0)
}

/// A simulation that rules can edit. An edit need not show in `state` until the caller is done.
pub trait Bodies {
    fn state(&self) -> &physics::World;
    fn set_settings(&mut self, settings: Settings);
    fn add_balls(&mut self, balls: Vec<Ball>);
    fn set_ball(&mut self, id: BallId, ball: Ball);
    /// Removes all but the first `count` balls.
    fn keep_balls(&mut self, count: usize);
    fn remove_ball(&mut self, id: BallId);
    fn set_wall(&mut self, id: WallId, wall: physics::Wall);
    fn remove_wall(&mut self, id: WallId);
    fn set_joint(&mut self, id: WallId, joint: physics::Joint);
    fn set_link_length(&mut self, id: LinkId, length: f64);
    fn remove_link(&mut self, id: LinkId);
    /// Gives the balls of the source at this place a new size.
    fn resize_source(&mut self, place: usize, radius: f64, mass: f64);
    fn steer_wall(&mut self, id: WallId, velocity: DVec2, spin: f64);
    fn swing_wall(&mut self, id: WallId, swing: Swing);
    /// Gives a shuttle a new velocity at share `t` of the next frame.
    fn turn_shuttle(&mut self, id: WallId, t: f64, velocity: DVec2);
}

/// A running scene is edited as any game would edit it: through its components.
impl Bodies for World {
    fn state(&self) -> &physics::World {
        self.resource::<Physics>()
    }

    fn set_settings(&mut self, settings: Settings) {
        self.insert_resource(CaromSettings(settings));
        if let Some(mut time) = self.get_resource_mut::<Time<Fixed>>() {
            // Ticks that were due at the old rate are no more numerous at the new one.
            let due = time.overstep_fraction_f64();
            let overstep = time.overstep();
            time.set_timestep_hz(settings.frame_rate);
            time.discard_overstep(overstep);
            let overstep = time.timestep().mul_f64(due);
            time.accumulate_overstep(overstep);
        }
    }

    fn add_balls(&mut self, balls: Vec<Ball>) {
        self.spawn_batch(balls.into_iter().map(ball_bundle));
    }

    fn set_ball(&mut self, id: BallId, ball: Ball) {
        if let Some(entity) = self.resource::<Physics>().ball_entity(id)
            && let Ok(mut entity) = self.get_entity_mut(entity)
        {
            entity.insert(ball_bundle(ball));
        }
    }

    fn keep_balls(&mut self, count: usize) {
        let surplus: Vec<BallId> = self.state().ball_ids().iter().skip(count).rev().copied().collect();
        for id in surplus {
            self.remove_ball(id);
        }
    }

    fn remove_ball(&mut self, id: BallId) {
        if let Some(entity) = self.resource::<Physics>().ball_entity(id) {
            self.despawn(entity);
        }
    }

    fn set_wall(&mut self, id: WallId, wall: physics::Wall) {
        if let Some(entity) = self.resource::<Physics>().wall_entity(id)
            && let Ok(mut entity) = self.get_entity_mut(entity)
        {
            entity.insert(wall_bundle(wall));
        }
    }

    fn remove_wall(&mut self, id: WallId) {
        if let Some(entity) = self.resource::<Physics>().wall_entity(id) {
            self.despawn(entity);
        }
    }

    fn set_joint(&mut self, id: WallId, joint: physics::Joint) {
        if let Some(entity) = self.resource::<Physics>().wall_entity(id)
            && let Some(mut own) = self.get_mut::<Joint>(entity)
        {
            *own = Joint::of(joint, own.mass);
        }
    }

    fn set_link_length(&mut self, id: LinkId, length: f64) {
        if let Some(entity) = self.resource::<Physics>().link_entity(id)
            && let Some(mut link) = self.get_mut::<Link>(entity)
        {
            link.length = length;
        }
    }

    fn remove_link(&mut self, id: LinkId) {
        if let Some(entity) = self.resource::<Physics>().link_entity(id) {
            self.despawn(entity);
        }
    }

    fn resize_source(&mut self, place: usize, radius: f64, mass: f64) {
        if let Some(entity) = self.resource::<Physics>().source_entity(place)
            && let Some(mut source) = self.get_mut::<Source>(entity)
        {
            source.ball.radius = radius;
            source.ball.mass = mass;
        }
    }

    fn steer_wall(&mut self, id: WallId, velocity: DVec2, spin: f64) {
        if let Some(entity) = self.resource::<Physics>().wall_entity(id)
            && let Ok(mut wall) = self.get_entity_mut(entity)
        {
            wall.insert((Velocity(velocity), Spin(spin)));
        }
    }

    fn swing_wall(&mut self, id: WallId, Swing { angle, rate }: Swing) {
        if let Some(entity) = self.resource::<Physics>().wall_entity(id)
            && let Ok(mut wall) = self.get_entity_mut(entity)
        {
            wall.insert(TurnTo { angle, rate });
        }
    }

    fn turn_shuttle(&mut self, id: WallId, t: f64, velocity: DVec2) {
        self.resource_mut::<Physics>().turn_shuttle(id, t, velocity);
    }
}

impl Bodies for physics::World {
    fn state(&self) -> &physics::World {
        self
    }

    fn set_settings(&mut self, settings: Settings) {
        self.set_settings(settings);
    }

    fn add_balls(&mut self, balls: Vec<Ball>) {
        for ball in balls {
            self.add_ball(ball);
        }
    }

    fn set_ball(&mut self, id: BallId, ball: Ball) {
        self.set_ball(id, ball);
    }

    fn keep_balls(&mut self, count: usize) {
        if let Some(&first_removed) = self.ball_ids().get(count) {
            self.retain_balls(|id| id < first_removed);
        }
    }

    fn remove_ball(&mut self, id: BallId) {
        self.retain_balls(|other| other != id);
    }

    fn set_wall(&mut self, id: WallId, wall: physics::Wall) {
        self.set_wall(id, wall);
    }

    fn remove_wall(&mut self, id: WallId) {
        self.remove_wall(id);
    }

    fn set_joint(&mut self, id: WallId, joint: physics::Joint) {
        if let Some(wall) = self.wall(id) {
            self.set_wall(id, physics::Wall { joint: Some(joint), ..wall.clone() });
        }
    }

    fn set_link_length(&mut self, id: LinkId, length: f64) {
        if let Some(&link) = self.link(id) {
            self.set_link(id, physics::Link { length, ..link });
        }
    }

    fn remove_link(&mut self, id: LinkId) {
        self.remove_link(id);
    }

    fn resize_source(&mut self, place: usize, radius: f64, mass: f64) {
        let mut sources = self.sources().to_vec();
        sources[place].ball = Ball { radius, mass, ..sources[place].ball };
        self.set_sources(sources);
    }

    fn steer_wall(&mut self, id: WallId, velocity: DVec2, spin: f64) {
        if let Some(wall) = self.wall(id) {
            self.set_wall(id, physics::Wall { velocity, spin, ..wall.clone() });
        }
    }

    fn swing_wall(&mut self, id: WallId, swing: Swing) {
        if let Some(wall) = self.wall(id) {
            self.set_wall(id, physics::Wall { swing: Some(swing), ..wall.clone() });
        }
    }

    fn turn_shuttle(&mut self, id: WallId, t: f64, velocity: DVec2) {
        self.turn_shuttle(id, t, velocity);
    }
}

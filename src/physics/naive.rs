//! The method that Carom replaces: move, then look for overlap. A ball that is past a wall at the
//! end of a frame was never seen to touch it.

use super::broad_phase::Grid;
use super::geometry::{Bounds, Curve, Line, Nearest, reflect};
use super::limits::MOST_BALLS;
use super::linkage::LinkSolver;
use super::model::{Ball, Budget, Candidate, Explanation, Hit, Obstacle, Referee, Ruling, WallId};
use super::state::{
    Ballistic, Balls, Collider, Interval, JointState, JointStep, Motion, Record, RefereeLink, Sources, Tunnel, Walls,
    grid_sizing, time_to_make_room,
};
use super::time_of_impact::SweptBall;
use super::time_of_impact::path::Path;
use bevy::math::DVec2;

/// Neighbours that one ball is tested against, so that a heap on one spot cannot stall the frame.
const MOST_NEIGHBOURS: usize = 16;

pub(super) struct Naive<'a> {
    pub balls: &'a mut Balls,
    pub walls: &'a mut Walls,
    pub interval: &'a Interval,
    /// The share of the frame at which the interval ends.
    pub t: f64,
    pub record: &'a mut Record,
    pub referee: &'a mut dyn RefereeLink,
}

/// Where a ball is put if it overlaps a wall. The lesson shows this.
fn push_out(center: DVec2, radius: f64, wall: &Curve) -> Option<(DVec2, Nearest)> {
    let near = wall.nearest(center)?;
    let depth = radius - near.distance;
    // The normal points to the centre, whichever side of the wall that is on by now.
    (depth > 0.0).then_some((center + near.normal * depth, near))
}

impl Naive<'_> {
    pub fn run(&mut self, grid: &mut Grid, links: &mut LinkSolver) {
        let starts: Vec<DVec2> = self.balls.bodies.iter().map(|body| body.position).collect();
        self.move_joints();
        self.move_linkages(links);
        self.move_balls(&starts, grid);
        let mut colliders = Vec::new();
        for (index, &start) in starts.iter().enumerate() {
            let body = &self.balls.bodies[index];
            self.walls.near(Bounds::around(body.position, body.radius), |number| {
                colliders.push(self.walls.colliders[number])
            });
            for collider in colliders.drain(..) {
                let movement = Line::through(start, self.balls.bodies[index].position);
                if let Some(hit) = self.bounce(index, &collider) {
                    let reach = self.balls.bodies[index].radius + collider.half_width;
                    let segment = collider.curve_at(self.interval.seconds).segment();
                    let winner = Candidate { segment, part: collider.part, ..overlapped(&hit, reach) };
                    self.note(index, hit, movement, winner, None);
                }
            }
            self.look_for_tunnel(index, start);
        }
    }

    pub fn add_births(&mut self, sources: &mut Sources) {
        while let Some(ball) = sources.next_ball() {
            if ball.radius > 0.0
                && (0..self.balls.len()).any(|other| time_to_make_room(&ball, &self.balls.get(other)).is_some())
            {
                sources.postpone(f64::INFINITY);
            } else if let Some(parent) = sources.take().filter(|_| self.balls.len() < MOST_BALLS) {
                self.balls.add(ball);
                let birth = self.record.note_birth(self.balls, parent, 1.0);
                self.ask_referee(|referee| referee.welcome(&birth));
            }
        }
    }

    fn note(&mut self, index: usize, hit: Hit, movement: Line, winner: Candidate, other: Option<Ball>) {
        if self.record.is_asked() {
            let radius = self.balls.bodies[index].radius;
            self.record.explanation = Some(Explanation { movement, radius, winner, rivals: Vec::new(), other });
        }
        self.record.hits.push(hit);
    }

    /// Sweeps the centre, only to report a wall that it has ended up beyond.
    fn look_for_tunnel(&mut self, index: usize, start: DVec2) {
        let time = self.interval.seconds;
        let end = self.balls.bodies[index].position;
        let layers = self.balls.details[index].layers;
        // The move as a wall sees it, which may itself have moved.
        let path_for = |collider: &Collider| Line::through(collider.drive.carry(start, 0.0, time), end);
        let crossed = self.walls.first_touch(Bounds::between(start, end), |_, collider| {
            let standing = collider.standing_at(time);
            let swept = SweptBall { path: Path::along(path_for(collider)), radius: 0.0, end: 1.0, duration: 1.0 };
            let is_solid = collider.layers.meet(layers) && self.walls.stops(collider, start, 0.0);
            swept.sweep(&standing, &mut Budget::new(0)).filter(|touch| is_solid && touch.t <= 1.0)
        });
        if let Some((number, touch)) = crossed {
            let position = path_for(&self.walls.colliders[number]).at(touch.t);
            self.record.tunnels.push(Tunnel { ball: self.balls.id(index), t: self.t, position });
        }
    }

    /// Gives each joint the path that takes it to where its forces would, with no ball in its way.
    fn move_joints(&mut self) {
        let Interval { seconds, period, settings, .. } = *self.interval;
        for joint in (0..self.walls.joints.len()).filter(|_| seconds > 0.0) {
            let body = &self.walls.joints[joint];
            let (mut time, mut place, mut speed) = (0.0, body.place_at(0.0), body.speed_at(0.0));
            while time < seconds {
                let (step, distance) = body.plan_step(place, speed, settings.gravity, [time, seconds], period);
                time = step.end;
                place += distance;
                speed = body.allowed_speed(place, step.speed_at(time));
            }
            let path_speed = (place - body.place_at(0.0)) / seconds;
            self.walls.steer_joint(joint, JointStep { end: seconds, ..JointStep::instant(0.0, speed) }, path_speed);
            self.walls.joints[joint].motion.state = JointState::Free;
        }
    }

    /// Moves the linked balls, with nothing in their way.
    fn move_linkages(&mut self, links: &mut LinkSolver) {
        for number in 0..self.balls.links.linkages.len() {
            let mut time = 0.0;
            while time < self.interval.seconds {
                links.load_present(self.balls, number);
                links.settle(self.balls, self.interval, time, time == 0.0);
                let end = links.plan_step(self.balls, self.interval, time);
                for place in 0..self.balls.links.linkages[number].balls.len() {
                    let ball = self.balls.links.linkages[number].balls[place];
                    self.fly(ball, self.balls.links.pull(ball), end - time);
                }
                time = end;
            }
        }
    }

    /// Moves a ball on by these seconds, with this acceleration on top of what acts where it is.
    fn fly(&mut self, index: usize, pull: DVec2, seconds: f64) {
        let mut field = self.interval.field(self.balls, index);
        field.forces.gravity += pull;
        self.balls.turn(index, seconds);
        let body = &mut self.balls.bodies[index];
        let moved = Ballistic { position: body.position, velocity: body.velocity, forces: field.forces }.after(seconds);
        body.position = moved.position;
        body.velocity = moved.velocity;
        if field.braking > 0.0 {
            let lost = moved.velocity.clamp_length_max(field.braking * seconds);
            body.position -= lost * seconds / 2.0;
            body.velocity -= lost;
        }
        body.motion = Motion::Free;
    }

    fn move_balls(&mut self, starts: &[DVec2], grid: &mut Grid) {
        grid.reset(self.balls.bodies.len(), false, || grid_sizing(&self.balls.bodies, 0.0));
        let mut neighbours = Vec::new();
        for index in 0..self.balls.len() {
            if !self.balls.bodies[index].is_linked() {
                self.fly(index, DVec2::ZERO, self.interval.seconds);
            }
            let body = &self.balls.bodies[index];
            if body.radius > 0.0 {
                let bounds = Bounds::around(body.position, body.radius);
                grid.enter(
                    index,
                    self.balls.details[index].layers,
                    bounds,
                    grid.level_for(2.0 * body.radius, 0).0,
                    2,
                    &mut neighbours,
                );
                for [_, other] in neighbours.drain(..).take(MOST_NEIGHBOURS) {
                    self.separate(other as usize, index, starts);
                }
            }
        }
    }

    fn bounce(&mut self, index: usize, collider: &Collider) -> Option<Hit> {
        let time = self.interval.seconds;
        let id = WallId(collider.wall as usize);
        let (ball, wall) = (self.balls.get(index), self.walls.get(id.0)?);
        let (position, near) = push_out(ball.position, ball.radius + collider.half_width, &collider.curve_at(time))?;
        if !collider.layers.meet(ball.layers) {
            return None;
        }
        if wall.drain {
            self.balls.drain(index);
            let hit = self.hit(index, Obstacle::Sensor(id), ball.position, near, ball.velocity, ball.velocity);
            return Some(Hit { passed: true, ..hit });
        }
        if !self.walls.stops(collider, ball.position, time) {
            return None;
        }
        let is_refereed = wall.refereed || ball.refereed;
        let joint = self.walls.body_of(collider);
        let drive = joint.map_or(collider.drive, |joint| joint.drive(joint.speed_at(time)));
        let surface = drive.velocity_at(ball.position, time);
        let closing = (ball.velocity - surface).dot(near.normal) < 0.0;
        let restitution = self.interval.wall_material(self.balls, index, wall).restitution.min(1.0);
        let mut after =
            if closing { surface + reflect(ball.velocity - surface, near.normal, restitution) } else { ball.velocity };
        if let Some(joint) = joint {
            let lever = joint.lever(ball.position, near.normal);
            let ratio = if joint.can_move(joint.place_at(time), -lever) { ball.mass / joint.inertia } else { 0.0 };
            let change = (after - ball.velocity) / (1.0 + ratio * lever * lever);
            after = ball.velocity + change;
            self.walls.joints[collider.joint as usize].motion.step.speed -= ratio * lever * change.dot(near.normal);
        }
        let hit = self.hit(index, Obstacle::Wall(id), position, near, ball.velocity, after);
        let mut hit = Hit { other_before: surface, other_after: surface, ..hit };
        let ruling =
            if closing && is_refereed { self.ask_referee(|referee| referee.rule(&hit)) } else { Ruling::default() };
        if ruling.break_wall {
            self.walls.remove(id.0);
        }
        hit.passed = ruling.pass;
        hit.broke = ruling.break_wall;
        if ruling.pass {
            hit.position = ball.position;
            hit.after = ball.velocity;
        }
        hit.leave_at(ruling.steer(hit.after).unwrap_or(hit.after), ball.mass);
        self.balls.bodies[index].position = ruling.destination().unwrap_or(hit.position);
        self.balls.bodies[index].velocity = hit.after;
        if ruling.remove_ball {
            self.balls.drain(index);
        }
        closing.then_some(hit)
    }

    fn ask_referee<T: Default>(&mut self, ask: impl FnMut(&mut dyn Referee) -> T) -> T {
        self.referee.ask(self.balls, self.walls, &self.record.trace.starts, ask)
    }

    fn separate(&mut self, a: usize, b: usize, starts: &[DVec2]) {
        let (first, second) = (self.balls.get(a), self.balls.get(b));
        let near = Nearest::of_point(first.position - second.position, DVec2::Y);
        let depth = first.radius + second.radius - near.distance;
        if depth <= 0.0 || !first.layers.meet(second.layers) || first.sensor || second.sensor {
            return;
        }
        let share = second.mass / (first.mass + second.mass);
        let closing = (second.velocity - first.velocity).dot(near.normal).max(0.0);
        let restitution = self.interval.pair_material(self.balls, a, b).restitution;
        for (index, share) in [(a, share), (b, share - 1.0)] {
            self.balls.bodies[index].position += near.normal * (depth * share);
            self.balls.bodies[index].velocity += near.normal * ((1.0 + restitution) * closing * share);
        }
        if closing > 0.0 {
            let after = self.balls.bodies[a].velocity;
            let hit = self.hit(a, Obstacle::Ball(self.balls.id(b)), first.position, near, first.velocity, after);
            let hit = Hit { other_before: second.velocity, other_after: self.balls.bodies[b].velocity, ..hit };
            let winner = overlapped(&hit, first.radius + second.radius);
            self.note(a, hit, Line::through(starts[a], first.position), winner, Some(second));
        }
    }

    fn hit(&self, ball: usize, obstacle: Obstacle, position: DVec2, near: Nearest, before: DVec2, after: DVec2) -> Hit {
        let Nearest { normal, t2, .. } = near;
        Hit {
            ball: self.balls.id(ball),
            obstacle,
            t: self.t,
            t2,
            position,
            normal,
            before,
            after,
            other_before: DVec2::ZERO,
            other_after: DVec2::ZERO,
            impulse: self.balls.details[ball].mass * (after - before).dot(normal),
            passed: false,
            broke: false,
        }
    }
}

fn overlapped(hit: &Hit, reach: f64) -> Candidate {
    Candidate { obstacle: hit.obstacle, part: 0, segment: None, reach, t: None, t2: hit.t2, touches: true }
}

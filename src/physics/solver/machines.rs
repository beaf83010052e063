//! Joints and linkages as parts of islands: before the substeps, and after them.
//!
//! The solver moves a joint or a linkage only while balls lean on it, or it on something. Otherwise the sweep moves it,
//! more exactly.

use super::Solver;
use super::contact::{Contacts, Machine, WallContact};
use super::group::Group;
use super::island::{Island, Islands};
use super::search::BallView;
use super::substep::{JointConstraint, JointContact, LinkLimits, LinkageConstraint, Reference, Substeps};
use super::warm_start::ContactForce;
use super::write_back::Outcome;
use crate::physics::linkage::{least_snap, snap_restitution};
use crate::physics::model::LinkKind;
use crate::physics::state::{Flags, JointState, JointStep, LinkageState};
use crate::physics::tolerance::{
    ADVANCE_PER_STEP, FALL_PER_STEP, LOADED, STALLING_COLUMNS, SWING_FALL_SPEEDS, TANGENT, TOUCHING,
};
use bevy::math::DVec2;

/// Times the angular frequency of a link's own swinging or ringing: the least frequency of its island's contacts. A
/// substep is then short enough to follow the link.
const LINK_FREQUENCY: f64 = 4.0;

impl Solver<'_> {
    /// Lists the joints that balls lean on and the linkages that take part, and ties their balls together.
    pub(super) fn list_machines(&self, observed: &[BallView], contacts: &mut Contacts) {
        let Contacts { on_walls, on_sleepers, joints, linkages, ties, .. } = contacts;
        if !self.walls.joints.is_empty() {
            joints.extend(on_walls.iter().filter(|contact| contact.is_slow).filter_map(
                |&WallContact { ball, joint, .. }| {
                    let is_handed_over = self.balls.bodies[ball as usize].flags.contains(Flags::HANDED_OVER);
                    Some(Machine { number: joint? as usize, ball, is_handed_over })
                },
            ));
            joints.sort_by_key(|joint| joint.number);
            joints.dedup_by(|next, kept| {
                if next.number == kept.number {
                    kept.is_handed_over |= next.is_handed_over;
                    ties.push([kept.ball, next.ball]);
                }
                next.number == kept.number
            });
        }
        for joint in joints.iter() {
            match self.walls.joints[joint.number].motion.state {
                JointState::Constrained(ball) if observed[ball].takes_part => ties.push([joint.ball, ball as u32]),
                JointState::Asleep(id) => {
                    let sleeper = self.balls.index_of(id).filter(|&ball| observed[ball].is_asleep);
                    on_sleepers.extend(sleeper.map(|sleeper| [joint.ball, sleeper as u32]));
                }
                _ => {}
            }
        }
        for (number, linkage) in self.balls.links.linkages.iter().enumerate() {
            if linkage.balls.iter().all(|&ball| observed[ball].takes_part && !observed[ball].is_asleep) {
                let ball = linkage.balls[0] as u32;
                linkages.push(Machine { number, ball, is_handed_over: linkage.state == LinkageState::Waiting });
                ties.extend(linkage.balls[1..].iter().map(|&other| [ball, other as u32]));
            }
        }
    }

    /// Notes what the machines of each island ask of it. Each machine is free until the substeps show that it leans.
    pub(super) fn describe_machines(&mut self, islands: &mut Islands, contacts: &Contacts) {
        for joint in 0..self.walls.joints.len() {
            let body = &mut self.walls.joints[joint];
            if let JointState::Constrained(ball) = body.motion.state
                && (islands.is_due(ball as u32) || body.motion.step.end <= self.time)
            {
                body.motion.state = JointState::Free;
                body.motion.step = JointStep::instant(self.time, body.speed_at(self.time));
            }
        }
        if contacts.joints.is_empty() && contacts.linkages.is_empty() {
            return;
        }
        for linkage in &contacts.linkages {
            if let Some(island) = islands.get_mut(linkage.ball) {
                self.describe_linkage(linkage, island);
            }
        }
        for contact in contacts.on_walls.iter().filter(|contact| contact.is_slow) {
            let Some(island) = islands.get_mut(contact.ball) else { continue };
            island.is_machine_held = true;
            if let Some(joint) = contact.joint {
                self.describe_joint(joint as usize, contact, island);
            }
        }
        self.weigh_joints(islands, contacts);
        for pair in &contacts.pairs {
            islands.get_mut(pair.ball).into_iter().for_each(|island| island.is_machine_held = true);
        }
        for island in islands.all.iter_mut().filter(|island| island.has_machine) {
            island.is_lossy = true;
            island.is_pinched |= island.is_on_moving_wall;
        }
    }

    /// Finds each island's [`Island::joint_ratio`].
    fn weigh_joints(&self, islands: &mut Islands, contacts: &Contacts) {
        for of_ball in contacts.on_walls.chunk_by(|one, next| one.ball == next.ball) {
            let slow = || of_ball.iter().filter(|contact| contact.is_slow);
            for contact in slow().filter(|contact| slow().any(|other| other.joint != contact.joint)) {
                let (Some(joint), Some(island)) = (contact.joint, islands.get_mut(contact.ball)) else { continue };
                let (body, ball) = (&self.walls.joints[joint as usize], self.balls.get(contact.ball as usize));
                let mass = body.inertia / body.lever(ball.position, contact.normal).powi(2);
                island.joint_ratio = island.joint_ratio.max(mass / ball.mass);
            }
        }
    }

    fn describe_joint(&self, joint: usize, contact: &WallContact, island: &mut Island) {
        let body = &self.walls.joints[joint];
        let lever = body.lever(self.balls.bodies[contact.ball as usize].position, contact.normal).abs();
        let (place, speed) = (body.place_at(self.time), body.speed_at(self.time));
        let acceleration = body.mean_acceleration(place, 0.0, self.interval.settings.gravity);
        let force = if body.can_move(place, acceleration) { body.inertia * acceleration.abs() } else { 0.0 };
        let pull = force * lever / (body.inertia + island.mass * lever * lever);
        let advance = if island.size > 1 {
            FALL_PER_STEP * (speed * lever / ADVANCE_PER_STEP).powi(2) / island.radius
        } else {
            0.0
        };
        island.added_pull = island.added_pull.max(pull - island.gravity).max(advance - island.gravity);
        island.has_machine = true;
        island.is_cornered = true;
    }

    fn describe_linkage(&mut self, machine: &Machine, island: &mut Island) {
        let linkage = &self.balls.links.linkages[machine.number];
        let weight = |end: usize| linkage.balls.get(end).map_or(0.0, |&ball| self.balls.details[ball].mass.recip());
        let velocity =
            |end: usize| linkage.balls.get(end).map_or(DVec2::ZERO, |&ball| self.balls.bodies[ball].velocity);
        for link in &linkage.links {
            let offset = link.offset(|end| self.balls.bodies[linkage.balls[end]].position);
            let length = offset.length().max(link.length_at(0.0));
            let weight = weight(link.ends[0]) + weight(link.ends[1]);
            let (pull, stiffness) = match link.link.kind {
                LinkKind::Spring { stiffness, .. } => {
                    (stiffness * (offset.length() - link.link.length).abs() * weight - island.gravity, stiffness)
                }
                _ => (
                    velocity(link.ends[0]).distance_squared(velocity(link.ends[1])) / length,
                    link.tension.abs() / length,
                ),
            };
            island.added_pull = island.added_pull.max(pull);
            island.impact_frequency = island.impact_frequency.max(LINK_FREQUENCY * (stiffness * weight).sqrt());
            island.is_swinging |= link.is_winched();
            island.is_strained |= link.has_stalled() && link.is_out_of_length(offset.length());
            if island.radius == 0.0 {
                island.radius = linkage.size_at(link, self.balls);
            }
        }
        let is_braked = linkage.balls.iter().any(|&ball| self.interval.field(self.balls, ball).braking > 0.0);
        island.has_machine = true;
        island.is_machine_held |= machine.is_handed_over || is_braked;
        island.is_supported |= linkage.is_anchored();
        island.is_cornered |= linkage.is_anchored();
        self.balls.links.linkages[machine.number].state = LinkageState::Unplanned;
    }

    /// Adds a group's joints and linkages to its substeps.
    pub(super) fn set_up_machines(
        &mut self,
        group: &Group,
        islands: &Islands,
        contacts: &Contacts,
        substeps: &mut Substeps,
    ) {
        for joint in contacts.joints.iter().filter(|joint| group.body_of(joint.ball).is_some()) {
            let (body, reference) = (&self.walls.joints[joint.number], islands.of(joint.ball).reference());
            substeps.joints.push(JointConstraint::new(
                joint.number,
                body,
                self.time,
                reference,
                self.interval.settings.gravity,
            ));
        }
        for of_ball in group.on_joints.chunk_by(|one, next| one.body == next.body) {
            for on_joint in of_ball {
                let contact = &contacts.on_walls[on_joint.contact as usize];
                let siblings =
                    of_ball.iter().filter(|other| contacts.on_walls[other.contact as usize].joint == contact.joint);
                let at = substeps.joints.partition_point(|joint| Some(joint.number as u32) < contact.joint);
                let joint = &mut substeps.joints[at];
                let contact = JointContact {
                    number: on_joint.contact,
                    body: on_joint.body,
                    siblings: siblings.count() as f64,
                    ..self.joint_contact(contact, joint, islands.of(contact.ball).units.substep)
                };
                joint.add(contact, &mut substeps.bodies);
            }
        }
        for linkage in contacts.linkages.iter().filter(|linkage| group.body_of(linkage.ball).is_some()) {
            self.set_up_linkage(linkage.number, group, islands.of(linkage.ball), substeps);
        }
    }

    fn joint_contact(&self, contact: &WallContact, joint: &JointConstraint, substep: f64) -> JointContact {
        let ball = self.balls.get(contact.ball as usize);
        let collider = &self.walls.colliders[contact.collider as usize];
        let lever = self.walls.joints[joint.number].lever(ball.position, contact.normal);
        JointContact {
            number: 0,
            body: 0,
            curve: collider.curve_at(self.time),
            reach: collider.reach(ball.radius),
            position: ball.position + ball.velocity * substep / 2.0,
            radius: ball.radius,
            mass: ball.mass,
            siblings: 1.0,
            friction: contact.friction.into(),
            first_opening: (ball.velocity.dot(contact.normal) - lever * joint.first_speed) * substep / 2.0,
            normal: contact.normal,
            levers: DVec2::ZERO,
            least_parting: 0.0,
            impulse: DVec2::new(contact.load.push.into(), contact.load.slide.into()) * substep,
            applied: DVec2::ZERO,
            total: 0.0,
            wanted: DVec2::ZERO,
        }
    }

    fn set_up_linkage(&mut self, number: usize, group: &Group, island: &Island, substeps: &mut Substeps) {
        let seconds = self.interval.frame_time(self.time);
        let linkage = &mut self.balls.links.linkages[number];
        for link in &mut linkage.links {
            let distance = link.offset(|end| self.balls.bodies[linkage.balls[end]].position).length();
            link.give_way(distance, seconds);
        }
        let linkage = &self.balls.links.linkages[number];
        let balls =
            linkage.balls.iter().filter_map(|&ball| Some((group.body_of(ball as u32)?, self.balls.details[ball].mass)));
        let mut constraint = LinkageConstraint::new(number, balls, island.reference(), self.interval.period);
        for link in &linkage.links {
            let offset = link.offset(|end| self.balls.bodies[linkage.balls[end]].position);
            let least = least_snap(linkage, link, self.balls, self.interval, 0.0).max(island.timestep.rest_speed());
            // Whatever shortens a link is as strong as a driven wall, and stalls as that does.
            let shock = (link.rate.abs() + island.timestep.rest_speed()) / self.interval.period;
            let limits = LinkLimits {
                least_snap: least,
                restitution: snap_restitution(linkage, link, self.balls, self.interval),
                strength: STALLING_COLUMNS * island.mass * (island.gravity + island.added_pull + shock),
            };
            constraint.add(*link, offset, link.length_at(seconds), limits, &mut substeps.bodies);
        }
        substeps.linkages.push(constraint);
    }

    /// Gives a path to each joint that bears a load, and keeps its balls with the solver.
    pub(super) fn read_joints(
        &mut self,
        islands: &mut Islands,
        contacts: &mut Contacts,
        substeps: &Substeps,
        outcomes: &mut [Outcome],
    ) {
        for joint in &substeps.joints {
            let machine = contacts.joints[contacts.joints.partition_point(|machine| machine.number < joint.number)];
            let island = islands.of_mut(machine.ball);
            let mut is_loaded = false;
            for solved in &joint.contacts {
                let contact = &mut contacts.on_walls[solved.number as usize];
                let [push, slide] = (solved.impulse / island.units.substep).as_vec2().to_array();
                contact.load = ContactForce { push, slide, rest_offset: 0.0 };
                let touches = contact.gap <= TOUCHING * island.radius;
                if solved.total > LOADED * island.timestep.fall_speed || machine.is_handed_over && touches {
                    self.balls.lay_on(contact.ball as usize, contact.collider);
                    outcomes[solved.body as usize].is_on_machine = true;
                    is_loaded = true;
                }
            }
            let body = &mut self.walls.joints[joint.number];
            let top_speed = joint.first_speed.abs().max(joint.last_speed.abs()) * body.longest_lever();
            island.is_swinging |= top_speed > SWING_FALL_SPEEDS * island.sleep_fall_speed();
            if !is_loaded || body.motion.state == JointState::Stalled {
                continue;
            }
            // As for a ball, each substep has moved it at a speed that is half a substep ahead of its mean.
            let lever = joint.contacts.iter().map(|contact| contact.levers.x.abs()).fold(f64::MIN_POSITIVE, f64::max);
            let change = joint.last_speed - joint.first_speed;
            let excess =
                change.abs().min(island.timestep.fall_speed / lever).copysign(change) * island.units.substep / 2.0;
            let [least, most] = body.range(joint.first_place);
            let distance = (joint.place - excess).clamp(least, most) - joint.first_place;
            let end = self.interval.time_of(island.end.share());
            let step = JointStep {
                start: self.time,
                end,
                speed: joint.first_speed,
                acceleration: change / island.seconds,
                damping: 0.0,
            };
            body.motion.state = JointState::Constrained(machine.ball as usize);
            self.walls.steer_joint(joint.number, step, distance / island.seconds);
        }
    }

    /// Keeps the balls' paths clear of their joints. Where another wall leaves a ball no room for that, the joint's path
    /// gives way instead.
    pub(super) fn clear_joints(
        &mut self,
        group: &Group,
        islands: &Islands,
        contacts: &Contacts,
        outcomes: &mut [Outcome],
    ) {
        let walls_at = |ball: u32| {
            let first = contacts.on_walls.partition_point(|contact| contact.ball < ball);
            contacts.on_walls[first..]
                .iter()
                .take_while(move |contact| contact.ball == ball)
                .filter(|contact| contact.is_slow)
        };
        let clear_all = |solver: &Self, outcomes: &mut [Outcome]| {
            for of_ball in group.on_joints.chunk_by(|one, next| one.body == next.body) {
                let (body, ball) = (of_ball[0].body as usize, group.balls[of_ball[0].body as usize]);
                let in_order = walls_at(ball)
                    .filter(|contact| contact.joint.is_some())
                    .chain(walls_at(ball).filter(|contact| contact.joint.is_none()));
                solver.keep_clear_of_all(in_order, islands.of(ball).seconds, &mut outcomes[body].movement);
            }
        };
        clear_all(self, outcomes);
        let mut any_gave_way = false;
        for on_joint in &group.on_joints {
            let contact = &contacts.on_walls[on_joint.contact as usize];
            if walls_at(contact.ball).any(|other| other.joint != contact.joint) {
                any_gave_way |=
                    self.give_way(contact, islands.of(contact.ball).seconds, outcomes[on_joint.body as usize].movement);
            }
        }
        if any_gave_way {
            clear_all(self, outcomes);
        }
    }

    /// Slows a joint's path if it runs into a ball that has this movement. Returns whether it did.
    fn give_way(&mut self, contact: &WallContact, seconds: f64, movement: DVec2) -> bool {
        let Some(joint) = contact.joint.map(|joint| joint as usize) else { return false };
        let body = &self.walls.joints[joint];
        let mut needed = movement;
        self.keep_clear(contact, seconds, &mut needed);
        let closing = (needed - movement).dot(contact.normal);
        let advance =
            body.motion.path_speed * body.lever(self.balls.bodies[contact.ball as usize].position, contact.normal);
        let gives_way = closing > 0.0 && advance > 0.0 && matches!(body.motion.state, JointState::Constrained(_));
        if gives_way {
            let share = (1.0 - closing / advance - TANGENT).max(0.0);
            self.walls.steer_joint(joint, body.motion.step, share * body.motion.path_speed);
        }
        gives_way
    }

    /// Keeps the whole of each linkage with the solver, if any of it leans on something.
    pub(super) fn read_linkages(
        &mut self,
        islands: &mut Islands,
        contacts: &Contacts,
        substeps: &Substeps,
        outcomes: &mut [Outcome],
    ) {
        for constraint in &substeps.linkages {
            let machine =
                contacts.linkages[contacts.linkages.partition_point(|machine| machine.number < constraint.number)];
            let island = islands.of_mut(machine.ball);
            let balls = &self.balls.links.linkages[constraint.number].balls;
            let is_braked = balls.iter().any(|&ball| self.interval.field(self.balls, ball).braking > 0.0);
            let bodies = || constraint.bodies.iter().map(|&body| body as usize);
            let top_speed = bodies().map(|body| outcomes[body].velocity.length()).fold(0.0, f64::max);
            island.is_swinging |= top_speed > SWING_FALL_SPEEDS * island.sleep_fall_speed();
            if machine.is_handed_over || is_braked || bodies().any(|body| outcomes[body].bears_anything()) {
                bodies().for_each(|body| outcomes[body].is_on_machine = true);
                let linkage = &mut self.balls.links.linkages[constraint.number];
                linkage.state = LinkageState::Constrained;
                linkage.links.iter_mut().zip(constraint.states()).for_each(|(link, state)| *link = state);
            }
        }
    }
}

impl Island {
    fn reference(&self) -> Reference {
        Reference { velocity: self.velocity, speed: self.units.speed, substep: self.units.substep }
    }
}

//! Moving a wall so that the balls start on the side of it where they did. That is where it has pushed them in a run.

use super::{Form, Scene, Xy};
use crate::physics::Wall;
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;

/// Share of their breadth that a wall must bar, to keep balls on one side. They soon get around a shorter one.
const BARRED: f64 = 0.75;
/// Share of its box that a crowd must be left with.
const LEAST_ROOM: f64 = 0.25;

/// A wall that pushes the room ahead of it together. Each number is a distance along `way`.
struct Piston {
    way: DVec2,
    /// Its face before the move and after it, and the far end of the room.
    before: f64,
    after: f64,
    end: f64,
}

impl Piston {
    fn push(&self, point: &mut Xy) {
        let along = point.0.dot(self.way);
        let share = ((along - self.before) / (self.end - self.before)).clamp(0.0, 1.0);
        point.0 += self.way * (self.after + share * (self.end - self.after) - along);
    }
}

impl Scene {
    /// Turns a barrier by these degrees, and moves it.
    pub(crate) fn move_among_balls(&mut self, form: Form, index: usize, by: DVec2, degrees: f64) {
        let room = self.arena().and_then(|arena| self.barriers().nth(arena));
        let is_arena = room.is_some_and(|(_, arena)| Some(arena) == self.barrier(form, index));
        let room = room.map(|(form, arena)| arena.wall(form).bounds());
        let barrier = &mut self.barriers_of(form)[index];
        let before = barrier.wall(form);
        barrier.shift(by, degrees);
        let after = barrier.wall(form);
        if !barrier.role.is_solid() || form == Form::Peg {
            return;
        }
        if is_arena && self.squeeze_into(&before, &after) {
            return;
        }
        // Pushing comes first, or it would take what has been carried for what lay ahead.
        if !before.is_closed() {
            let room = room.unwrap_or_else(|| self.bounds().grown(by.length()));
            for way in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
                self.push_ahead(way, before.bounds(), after.bounds(), room);
            }
        }
        self.carry_along(&before, &after, by);
    }

    /// Moves only what the arena has left outside, and only to its edge, since the walls within it have stayed. Returns
    /// false, and moves nothing, if that would leave the balls too little room.
    fn squeeze_into(&mut self, before: &Wall, after: &Wall) -> bool {
        let room = after.bounds();
        let inside = |point: Xy, radius: f64| Xy(point.0.max(room.min + radius).min(room.max - radius));
        let (mut crowds, mut balls) = (self.crowds.clone(), self.balls.clone());
        let mut is_roomy = true;
        for crowd in &mut crowds {
            let start = crowd.bounds();
            if before.encloses(start.center()) {
                crowd.within = crowd.within.map(|corner| inside(corner, 0.0));
                is_roomy &=
                    crowd.bounds().area() >= LEAST_ROOM * start.area() && after.encloses(crowd.bounds().center());
            }
        }
        for ball in balls.iter_mut().filter(|ball| before.encloses(ball.position.0) && !after.encloses(ball.position.0))
        {
            ball.position = inside(ball.position, ball.radius);
            is_roomy &= after.encloses(ball.position.0);
        }
        if is_roomy {
            (self.crowds, self.balls) = (crowds, balls);
        }
        is_roomy
    }

    /// Moves what started in a closed wall or a cup along with it, if that has left any of it behind.
    fn carry_along(&mut self, before: &Wall, after: &Wall, by: DVec2) {
        let holds = |wall: &Wall, point: DVec2| {
            if wall.is_closed() { wall.encloses(point) } else { wall.bounds().contains(point) }
        };
        let is_vessel = before.is_closed() || before.segments().len() != 1;
        let (old, new) = (before.bounds(), after.bounds());
        let crowds = self.crowds.iter_mut().filter(|crowd| {
            let start = crowd.bounds();
            holds(before, start.center()) && old.intersection(start).area() >= BARRED * start.area()
        });
        let listed = self.balls.iter_mut().filter(|ball| is_vessel && holds(before, ball.position.0));
        let mut points: Vec<&mut Xy> = crowds.flat_map(|crowd| &mut crowd.within).collect();
        let is_crowd_left = points.iter().any(|corner| !new.contains(corner.0));
        let listed: Vec<&mut Xy> = listed.map(|ball| &mut ball.position).collect();
        if is_crowd_left || listed.iter().any(|center| !holds(after, center.0)) {
            points.extend(listed);
            for point in points {
                point.0 += by;
            }
        }
    }

    /// Pushes what started ahead of a wall that bars its way, if the wall has reached any of it.
    fn push_ahead(&mut self, way: DVec2, before: Bounds, after: Bounds, room: Bounds) {
        let bars = |wall: Bounds, passage: Bounds| {
            let ([low, high], [least, most]) = (span(wall, way.perp()), span(passage, way.perp()));
            high.min(most) - low.max(least) >= BARRED * (most - least)
        };
        let [_, face] = span(after, way);
        let solids = self.barriers().filter(|(_, barrier)| barrier.role.is_solid());
        let dividers = solids.map(|(form, barrier)| barrier.wall(form).bounds()).filter(|&other| bars(other, after));
        let ends = dividers.map(|other| span(other, way)[0]).filter(|&near| near > face);
        let piston =
            Piston { way, before: span(before, way)[1], after: face, end: ends.fold(span(room, way)[1], f64::min) };
        if piston.after <= piston.before || piston.end <= piston.after {
            return;
        }
        let is_ahead = |start: Bounds, radius: f64| (piston.before - radius..piston.end).contains(&span(start, way)[0]);
        let crowds = self.crowds.iter_mut().filter(|crowd| {
            let start = crowd.bounds();
            bars(after, start) && is_ahead(start, crowd.radius.0.max_element())
        });
        let listed = self
            .balls
            .iter_mut()
            .filter(|ball| bars(after, room) && is_ahead(Bounds::around(ball.position.0, 0.0), 0.0));
        let points: Vec<&mut Xy> =
            crowds.flat_map(|crowd| &mut crowd.within).chain(listed.map(|ball| &mut ball.position)).collect();
        if points.iter().any(|point| point.0.dot(way) < piston.after) {
            points.into_iter().for_each(|point| piston.push(point));
        }
    }
}

/// The least and the greatest distance of a box along an axis.
fn span(bounds: Bounds, way: DVec2) -> [f64; 2] {
    let (one, other) = (bounds.min.dot(way), bounds.max.dot(way));
    [one.min(other), one.max(other)]
}

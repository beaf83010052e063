//! Working out why a hit happened, for the inspector.

use crate::physics::geometry::{Line, Segment, line_line};
use crate::physics::model::{Budget, Candidate, Explanation, Obstacle, WallId};
use crate::physics::sweep::plan::pair::time_of_impact;
use crate::physics::sweep::state::SweepState;
use crate::physics::time_of_impact::SweptBall;
use bevy::math::DVec2;

/// Losing candidates that are kept, nearest first.
const MOST_RIVALS: usize = 5;

#[cold]
pub fn explain(
    state: &SweepState,
    index: usize,
    obstacle: Obstacle,
    struck: Option<usize>,
    time: f64,
) -> Option<Explanation> {
    let body = state.balls.bodies[index];
    let course = state.path(index);
    let swept = SweptBall {
        path: course,
        radius: body.radius,
        end: course.end(state.interval.seconds),
        duration: state.interval.seconds,
    };
    let left = (state.interval.seconds - body.clock).max(f64::MIN_POSITIVE);
    let here = course.at(time).position;
    let is_curved = here != body.coasted(time) && time > body.clock;
    let velocity = if is_curved { (here - body.position) / (time - body.clock) } else { body.velocity };
    let movement = Line { anchor: body.position, direction: velocity * left };
    let share = |time: f64| (time - body.clock) / left;
    let layers = state.balls.details[index].layers;
    let path = Segment::new(body.position, movement.at(1.0));
    let mut all: Vec<(f64, bool, Candidate)> = Vec::new();
    for (number, collider) in
        state.walls.colliders.iter().enumerate().filter(|(_, collider)| collider.layers.meet(layers))
    {
        let Some(wall) = state.walls.get(collider.wall as usize) else { continue };
        let curve = collider.curve_at(time);
        let reach = collider.reach(body.radius);
        let touch = swept.sweep(collider, &mut Budget::new(0));
        let missed = curve
            .segment()
            .and_then(|side| line_line(movement, side.offset_towards(body.position, reach).line).crossing());
        let candidate = Candidate {
            obstacle: Obstacle::of_wall(WallId(collider.wall as usize), !wall.is_solid()),
            part: collider.part,
            segment: curve.segment(),
            reach,
            t: touch.map(|touch| share(touch.t)).or(missed.map(|crossing| crossing.t)),
            t2: touch.map_or(missed.map(|crossing| crossing.t2), |touch| touch.t2),
            touches: touch.is_some(),
        };
        let distance = curve.nearest(here).map_or(f64::MAX, |near| near.distance - reach);
        all.push((distance, struck == Some(number), candidate));
    }
    for (number, other) in state.balls.bodies.iter().enumerate() {
        let (center, reach): (DVec2, f64) = (state.path(number).at(time).position, other.radius + body.radius);
        let meets = other.radius > 0.0 && body.radius > 0.0 && state.balls.details[number].layers.meet(layers);
        if number != index && meets {
            let when = time_of_impact(state, index, number, &mut 0);
            let segment = Some(Segment::new(center, center));
            let t = when.map(share);
            let candidate = Candidate {
                obstacle: Obstacle::Ball(state.balls.id(number)),
                part: 0,
                segment,
                reach,
                t,
                t2: None,
                touches: t.is_some(),
            };
            all.push((path.nearest(center).distance - reach, obstacle == candidate.obstacle, candidate));
        }
    }
    // The winner, then whatever the ball would have hit in this interval, then the nearest.
    let rank = |(distance, won, candidate): &(f64, bool, Candidate)| match candidate.t {
        _ if *won => (0, 0.0),
        Some(t) if candidate.touches && t <= 1.0 => (1, t),
        _ => (2, *distance),
    };
    all.sort_by(|a, b| rank(a).0.cmp(&rank(b).0).then(rank(a).1.total_cmp(&rank(b).1)));
    let mut candidates = all.into_iter().map(|(_, _, candidate)| candidate);
    let other = if let Obstacle::Ball(id) = obstacle { state.balls.index_of(id) } else { None };
    let other = other.map(|other| state.ball_at(other, time));
    candidates.next().map(|winner| Explanation {
        movement,
        radius: body.radius,
        winner,
        rivals: candidates.take(MOST_RIVALS).collect(),
        other,
    })
}

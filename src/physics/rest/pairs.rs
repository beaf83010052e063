//! Of the balls that the grid finds near each other: which nearly touch, and which are slow enough to rest.

use super::{Pair, RestScratch, Resting};
use crate::physics::balls::{Body, Detail, Motion};
use crate::physics::geometry::direction;
use crate::physics::step::Step;
use crate::physics::tolerance::{ELASTIC_TOUCHING, HEAP_SHOCK, SLEEP_KICKS, TOUCHING};
use bevy::math::DVec2;
use std::hint::select_unpredictable;

/// Radians. Balls on the very same spot part in directions this far apart, which never repeat.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl Resting<'_> {
    #[inline(never)]
    pub(super) fn find_pairs(&mut self, RestScratch { found, pairs, .. }: &mut RestScratch) {
        self.budget.spent += found.len() as u64;
        let (bodies, details, step) = (&self.balls.bodies[..], &self.balls.details[..], self.step);
        let near = keep_near(found, bodies, step);
        for &[ball, other] in &found[..near] {
            let (a, b) = (ball as usize, other as usize);
            let (first, second) = (&bodies[a], &bodies[b]);
            if !self.balls.meet(a, b) {
                continue;
            }
            let offset = first.position - second.position;
            let distance = offset.length();
            let normal = if distance > 0.0 { offset / distance } else { any_direction(ball + 2 * other) };
            let gap = distance - first.radius - second.radius;
            let is_slow = is_slow([first, second], [&details[a], &details[b]], normal, gap, step);
            if first.motion != Motion::Asleep && second.motion != Motion::Asleep {
                pairs.push(Pair { ball, other, normal, gap, radius: first.radius as f32, is_slow });
            } else if is_slow || gap < 0.0 {
                let sleeper = if first.motion == Motion::Asleep { a } else { b };
                self.balls.disturbed.push(details[sleeper].heap);
            }
        }
        found.clear();
    }
}

#[cold]
fn any_direction(number: u32) -> DVec2 {
    direction(GOLDEN_ANGLE * f64::from(number))
}

/// Moves to the front the pairs that could touch within the step, each with its smaller ball first, and returns
/// how many they are. It has no branch on either, since both are anyone's guess.
#[inline(never)]
fn keep_near(found: &mut [[u32; 2]], bodies: &[Body], step: &Step) -> usize {
    let mut near = 0;
    for at in 0..found.len() {
        let pair = found[at];
        let (a, b) = (&bodies[pair[0] as usize], &bodies[pair[1] as usize]);
        let range = a.radius + b.radius + step.heap_margin(if a.radius < b.radius { a.radius } else { b.radius });
        found[near] = select_unpredictable(a.radius <= b.radius, pair, [pair[1], pair[0]]);
        near += usize::from(a.position.distance_squared(b.position) <= range * range);
    }
    near
}

/// Whether two balls, the smaller first, close slowly enough to rest on each other.
#[inline(always)]
fn is_slow([a, b]: [&Body; 2], details: [&Detail; 2], normal: DVec2, gap: f64, step: &Step) -> bool {
    let closing = (b.velocity - a.velocity).dot(normal);
    let rest_speed = step.rest_speed(a.radius);
    if details[0].pressed & details[1].pressed && closing <= HEAP_SHOCK * rest_speed {
        return true;
    }
    let were_held = details[0].held & details[1].held;
    let stand = were_held & (closing.abs() <= 2.0 * SLEEP_KICKS * step.kick) & (gap <= TOUCHING * a.radius);
    let landing = step.joining_speed(normal);
    let only_touches = || gap <= ELASTIC_TOUCHING * a.radius && -closing <= landing;
    let lands = (closing <= landing) & (step.lossy || only_touches());
    stand | (closing <= rest_speed) & (details[0].pressed | details[1].pressed | lands)
}

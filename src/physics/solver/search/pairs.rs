//! Of the balls that the grid finds near each other: which can touch within a step, and are slow enough to rest.

use super::Observed;
use crate::physics::broad::Found;
use crate::physics::solver::Solver;
use crate::physics::solver::contact::{Contacts, Pair};
use crate::physics::solver::depenetration::rounding;
use crate::physics::solver::warm_start::Key;
use crate::physics::step::Material;
use crate::physics::tolerance::{
    DULL_REBOUND, ELASTIC_REST_KICKS, ELASTIC_TOUCHING, HEAP_SHOCK, SLEEP_KICKS, TOUCHING,
};
use std::hint::select_unpredictable;

/// The most balls that one is taken to be squashed into, so that a crowd on one spot costs no more than a heap.
const MOST_SQUASHED: usize = 12;
/// Share of the resting speed by which a pair's closing may grow within a step.
const CLOSING_MARGIN: f64 = 0.5;

/// Lists those of the found pairs that are within range of each other. It sorts them, since the order in which the
/// grid finds them depends on balls that are far away.
#[inline(never)]
pub fn list_near(observed: &[Observed], found: &mut Found, near: &mut Vec<Key>) {
    near.resize(found.len(), Key::default());
    let places = &mut near[..];
    let mut count = 0;
    // Without a branch, since which are near is anyone's guess.
    for &[one, other] in found.iter() {
        let (a, b) = (&observed[one as usize], &observed[other as usize]);
        let range = a.range() + b.range();
        places[count] = Key::of_pair(one, other);
        count += usize::from(a.position.distance_squared(b.position) <= range * range);
    }
    found.clear();
    near.truncate(count);
    near.sort_unstable();
    near.dedup();
}

impl Solver<'_> {
    #[inline(never)]
    pub(super) fn judge_pairs(&self, observed: &[Observed], near: &[Key], contacts: &mut Contacts) {
        let Some(&first) = near.first() else { return };
        let Contacts { pairs, overlapping, on_sleepers, .. } = contacts;
        let mut load_of = self.warm_start.pairs.reader(first);
        let any_is_merged = !self.balls.passages.pairs.is_empty();
        let mut count = pairs.len();
        pairs.resize(count + near.len(), Pair::UNUSED);
        let places = &mut pairs[..];
        for &key in near {
            let [later, earlier] = key.balls();
            let is_later_smaller = observed[later as usize].radius <= observed[earlier as usize].radius;
            let ball = select_unpredictable(is_later_smaller, later, earlier);
            let other = later ^ earlier ^ ball;
            let (a, b) = (&observed[ball as usize], &observed[other as usize]);
            if !a.layers.meet(b.layers) || any_is_merged && !self.balls.meet(ball as usize, other as usize) {
                continue;
            }
            let offset = a.position - b.position;
            let reach = a.radius + b.radius;
            // Both are exact where the two touch, and need no root.
            let per_reach = 1.0 / reach;
            let gap = (offset.length_squared() * per_reach - reach) / 2.0;
            let closing = (b.velocity - a.velocity).dot(offset) * per_reach;

            let load = load_of(key);
            let material = self.step.pair_material(self.balls, ball as usize, other as usize);
            let can_touch = (load.push > 0.0) | a.can_close(gap, closing);
            let rests = if a.is_pressed & b.is_pressed {
                can_touch & a.absorbs(closing, material.restitution / 2.0)
            } else {
                can_touch && self.joins([ball, other], [a, b], material, gap, closing)
            };
            if a.is_asleep | b.is_asleep {
                if rests || gap < 0.0 {
                    on_sleepers.push(if a.is_asleep { [other, ball] } else { [ball, other] });
                }
                continue;
            }
            if -gap > a.allowed_overlap(b) && -gap > rounding(a) {
                let of_this_ball = overlapping.iter().rev().take(MOST_SQUASHED).filter(|[a, b]| *a.max(b) == later);
                if -gap > a.radius / 2.0 && of_this_ball.count() == MOST_SQUASHED {
                    continue;
                }
                overlapping.push([ball, other]);
            }
            // Without a branch, since which can touch is anyone's guess.
            places[count] = Pair { ball, other, offset: offset.as_vec2(), friction: material.friction as f32, load };
            count += usize::from(rests);
        }
        pairs.truncate(count);
    }

    /// Whether two balls, the smaller first, come to rest on each other although they are not both in a heap.
    #[inline(always)]
    fn joins(&self, numbers: [u32; 2], [a, b]: [&Observed; 2], material: Material, gap: f64, closing: f64) -> bool {
        let [ball, other] = numbers.map(|number| number as usize);
        let is_slow = closing <= f64::from(a.rest_speed);
        if a.is_pressed | b.is_pressed {
            let is_refereed = || self.balls.details[ball].refereed || self.balls.details[other].refereed;
            return is_slow || a.absorbs(closing, material.restitution) && !is_refereed();
        }
        if !is_slow {
            return false;
        }
        let (landing, kick) = self.joining_speed(ball, a.radius, (a.position - b.position).normalize_or_zero());
        if a.is_damped || b.is_damped || material.is_lossy() {
            return closing <= landing + ELASTIC_REST_KICKS * kick;
        }
        let were_held = a.was_held && b.was_held;
        let stand = were_held && closing.abs() <= 2.0 * SLEEP_KICKS * kick && gap <= TOUCHING * a.radius;
        stand || closing.abs() <= ELASTIC_REST_KICKS * kick && gap <= ELASTIC_TOUCHING * a.radius
    }
}

impl Observed {
    /// Whether it might close this gap within its step.
    #[inline(always)]
    fn can_close(&self, gap: f64, closing: f64) -> bool {
        let rest_speed = f64::from(self.rest_speed);
        let speed = CLOSING_MARGIN * rest_speed + if closing > 0.0 { closing } else { 0.0 };
        gap * rest_speed <= speed * f64::from(self.rest_gap)
    }

    /// Whether a heap takes a hit on this ball with no bounce, since that would be too low to see.
    #[inline(always)]
    pub(super) fn absorbs(&self, closing: f64, restitution: f64) -> bool {
        let rest_speed = f64::from(self.rest_speed);
        (restitution * closing <= DULL_REBOUND * rest_speed) & (closing <= HEAP_SHOCK * rest_speed)
    }
}

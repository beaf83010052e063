//! Of the balls that are near each other: which can touch within a step, and are slow enough to rest.

use super::BallView;
use super::approach::{Approaches, LANES};
use crate::physics::broad_phase::{ALL_FOUR, LaneMask, lowest, ones};
use crate::physics::geometry::Nearest;
use crate::physics::solver::Solver;
use crate::physics::solver::contact::{Contacts, PairContact};
use crate::physics::solver::warm_start::{ContactForce, Key};
use crate::physics::tolerance::{ELASTIC_REST_FALL_SPEEDS, ELASTIC_TOUCHING, SLEEP_FALL_SPEEDS, TOUCHING};
use bevy::math::DVec2;
use std::array::from_fn;
use wide::f32x4;

/// The most balls that one is taken to be squashed into, so that a crowd on one spot costs no more than a heap.
const MOST_SQUASHED: usize = 12;

#[inline(never)]
pub fn measure(observed: &[BallView], near: &[Key], approaches: &mut Vec<Approaches>) {
    let (fours, rest) = near.as_chunks();
    approaches.clear();
    approaches.extend(fours.iter().map(|&four| Approaches::of(four, observed)));
    if !rest.is_empty() {
        approaches.push(Approaches::of(from_fn(|lane| rest[lane % rest.len()]), observed));
    }
}

impl Solver<'_> {
    /// Lists the near pairs that rest on each other, overlap, or touch a sleeper.
    #[inline(never)]
    pub(super) fn judge_pairs(
        &self,
        observed: &[BallView],
        near: &[Key],
        approaches: &[Approaches],
        contacts: &mut Contacts,
    ) {
        let Some(&first) = near.first() else { return };
        let mut load_of = self.warm_start.pairs.reader(first);
        let [from, to] = [first, near[near.len() - 1]].map(|key| key.balls()[0] as usize);
        let any_passes = self.balls.passages.pairs.range([from, 0]..[to + 1, 0]).next().is_some();
        let can_be_usual = if any_passes { 0 } else { ALL_FOUR };
        let mut pairs = std::mem::take(&mut contacts.pairs);
        let mut count = pairs.len();
        pairs.resize(count + near.len(), PairContact::UNUSED);
        for (keys, four) in near.chunks(LANES).zip(approaches) {
            let loads: [ContactForce; LANES] =
                from_fn(|lane| keys.get(lane).map_or(ContactForce::NONE, |&key| load_of(key)));
            let loaded = f32x4::from_array(loads.map(|load| load.push)).simd_gt(f32x4::ZERO).to_bitmask();
            let can_touch = four.in_range & (loaded | four.can_close);
            let mut resting = can_touch & four.absorbed;
            for lane in ones(u64::from(!(four.usual & can_be_usual)) & lowest(keys.len())) {
                let [can_touch, is_absorbed] = [can_touch, four.absorbed].map(|which| which >> lane & 1 != 0);
                let rests = self.judge_unusual(observed, keys[lane], can_touch, is_absorbed, contacts);
                resting = resting & !(1 << lane) | LaneMask::from(rests) << lane;
            }
            // Without a branch, since which can touch is anyone's guess.
            for (lane, key) in keys.iter().enumerate().take(LANES) {
                let [ball, other] = key.balls();
                let offset = four.offsets[lane].into();
                pairs[count] = PairContact { ball, other, offset, friction: four.frictions[lane], load: loads[lane] };
                count += (resting >> lane & 1) as usize;
            }
        }
        pairs.truncate(count);
        contacts.pairs = pairs;
    }

    /// Notes whether a pair that is not [usual](Approaches::usual) overlaps or has a sleeper. Returns whether it is a
    /// contact for the solver.
    #[inline(never)]
    fn judge_unusual(
        &self,
        observed: &[BallView],
        key: Key,
        can_touch: bool,
        is_absorbed: bool,
        contacts: &mut Contacts,
    ) -> bool {
        let [ball, other] = key.balls();
        let (a, b) = (&observed[ball as usize], &observed[other as usize]);
        if !can_touch || !self.balls.can_push(ball as usize, other as usize) {
            return false;
        }
        let rests = if a.is_pressed && b.is_pressed { is_absorbed } else { self.joins(observed, key) };
        if a.is_asleep || b.is_asleep {
            if rests || a.gap_to(b) < 0.0 {
                contacts.on_sleepers.push(if a.is_asleep { [other, ball] } else { [ball, other] });
            }
            return false;
        }
        note_overlap(observed, key, &mut contacts.overlapping) && rests
    }

    /// Whether two balls come to rest on each other although they are not both in a heap.
    fn joins(&self, observed: &[BallView], key: Key) -> bool {
        let [ball, other] = smaller_first(observed, key).map(|ball| ball as usize);
        let (a, b) = (&observed[ball], &observed[other]);
        let Nearest { distance, normal, .. } = Nearest::of_point(a.position - b.position, DVec2::Y);
        let closing = (b.velocity - a.velocity).dot(normal);
        let material = self.interval.pair_material(self.balls, ball, other);
        let is_slow = closing <= a.rest_speed();
        if a.is_pressed | b.is_pressed {
            let is_refereed = || self.balls.details[ball].refereed || self.balls.details[other].refereed;
            return is_slow || a.absorbs(closing, material.restitution) && !is_refereed();
        }
        if !is_slow {
            return false;
        }
        let (landing, fall_speed) = self.joining_speed(ball, a.radius, normal);
        if a.is_damped || b.is_damped || material.is_lossy() {
            return closing <= landing + ELASTIC_REST_FALL_SPEEDS * fall_speed;
        }
        let gap = distance - a.radius - b.radius;
        let were_constrained = a.was_constrained && b.was_constrained;
        let stand =
            were_constrained && closing.abs() <= 2.0 * SLEEP_FALL_SPEEDS * fall_speed && gap <= TOUCHING * a.radius;
        stand || closing.abs() <= ELASTIC_REST_FALL_SPEEDS * fall_speed && gap <= ELASTIC_TOUCHING * a.radius
    }
}

fn smaller_first(observed: &[BallView], key: Key) -> [u32; 2] {
    let [later, earlier] = key.balls();
    let is_later_smaller = observed[later as usize].radius <= observed[earlier as usize].radius;
    if is_later_smaller { [later, earlier] } else { [earlier, later] }
}

/// Lists two balls if they overlap by more than they may. Returns false if they are one squashed pair too many.
fn note_overlap(observed: &[BallView], key: Key, overlapping: &mut Vec<[u32; 2]>) -> bool {
    let pair = smaller_first(observed, key);
    let [smaller, larger] = pair.map(|ball| &observed[ball as usize]);
    let depth = -smaller.gap_to(larger);
    if depth <= smaller.allowed_overlap(larger).max(smaller.rounding()) {
        return true;
    }
    let [later, _] = key.balls();
    let of_later = overlapping.iter().rev().take(MOST_SQUASHED).filter(|[a, b]| *a.max(b) == later);
    let is_kept = depth <= smaller.radius / 2.0 || of_later.count() < MOST_SQUASHED;
    if is_kept {
        overlapping.push(pair);
    }
    is_kept
}

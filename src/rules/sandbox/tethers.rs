//! How far a ball's ropes and rods let it go from their anchors.

use crate::physics::{self, BallId, LinkEnd, LinkKind};
use bevy::math::DVec2;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// Times that a point is brought within reach of each anchor, since that can take it out of another's.
const ROUNDS: usize = 16;

/// About the nearest point to `target` that the ball could be pulled to.
pub fn within_tethers(state: &physics::World, ball: BallId, target: DVec2) -> DVec2 {
    let tethers = tethers(state, ball);
    let all_rounds = std::iter::repeat_n(&tethers, ROUNDS).flatten();
    all_rounds.fold(target, |point, &(anchor, reach)| {
        if point.distance(anchor) > reach { anchor + (point - anchor).clamp_length_max(reach) } else { point }
    })
}

/// Each anchor that holds the ball, with the length of the shortest chain to it. This is Dijkstra's search.
fn tethers(state: &physics::World, ball: BallId) -> Vec<(DVec2, f64)> {
    let mut links_of: BTreeMap<BallId, Vec<(LinkEnd, f64)>> = BTreeMap::new();
    for (_, link) in state.links().filter(|(_, link)| !matches!(link.kind, LinkKind::Spring { .. })) {
        links_of.entry(link.ball).or_default().push((link.to, link.length));
        if let LinkEnd::Ball(other) = link.to {
            links_of.entry(other).or_default().push((LinkEnd::Ball(link.ball), link.length));
        }
    }
    let mut tethers = Vec::new();
    // The bits of a length sort as the length does.
    let mut nearest = BinaryHeap::from([Reverse((0, ball))]);
    while let Some(Reverse((so_far, ball))) = nearest.pop() {
        for (end, length) in links_of.remove(&ball).unwrap_or_default() {
            let reach = f64::from_bits(so_far) + length;
            match end {
                LinkEnd::Anchor(anchor) => tethers.push((anchor, reach)),
                LinkEnd::Ball(other) => nearest.push(Reverse((reach.to_bits(), other))),
            }
        }
    }
    tethers
}

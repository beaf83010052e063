//! The deepest overlap among balls, in about `n log n` however they are crowded.

use crate::physics::geometry::Bounds;
use crate::physics::model::{Ball, Layers};
use bevy::math::DVec2;

/// A ball, and the branch of a k-d tree whose middle it is.
struct Branch {
    position: DVec2,
    radius: f64,
    layers: Layers,
    /// The union of the layers of the branch's balls.
    all_layers: Layers,
    /// Around the branch's centres.
    bounds: Bounds,
    largest_radius: f64,
}

/// As a share of the smaller radius. Points, sensors, and balls whose layers do not meet, overlap nothing.
pub fn worst(balls: impl Iterator<Item = Ball>) -> f64 {
    let node = |Ball { position, radius, layers, .. }| Branch {
        position,
        radius,
        layers,
        all_layers: layers,
        bounds: Bounds::EMPTY,
        largest_radius: 0.0,
    };
    let mut tree: Vec<Branch> = balls.filter(|ball| ball.radius > 0.0 && !ball.sensor).map(node).collect();
    arrange(&mut tree);
    let mut worst = 0.0;
    for ball in &tree {
        search(&tree, ball, &mut worst);
    }
    worst
}

fn arrange(branch: &mut [Branch]) {
    if branch.is_empty() {
        return;
    }
    let bounds: Bounds = branch.iter().map(|node| Bounds::around(node.position, 0.0)).collect();
    let largest_radius = branch.iter().map(|node| node.radius).fold(0.0, f64::max);
    let all_layers = branch.iter().fold(Layers::NONE, |all, node| Layers {
        member: all.member | node.layers.member,
        meets: all.meets | node.layers.meets,
    });
    let axis = bounds.size().max_position();
    let (before, middle, after) =
        branch.select_nth_unstable_by(branch.len() / 2, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    middle.bounds = bounds;
    middle.all_layers = all_layers;
    middle.largest_radius = largest_radius;
    arrange(before);
    arrange(after);
}

/// Raises `worst` to the depth of `ball` in any other ball of the branch, over its own radius. Of two
/// balls, the smaller one's search gives the greater share.
fn search(branch: &[Branch], ball: &Branch, worst: &mut f64) {
    let (before, rest) = branch.split_at(branch.len() / 2);
    let Some((middle, after)) = rest.split_first() else { return };
    let share = |radius: f64, position: DVec2| (radius + ball.radius - position.distance(ball.position)) / ball.radius;
    let nearest = ball.position.max(middle.bounds.min).min(middle.bounds.max);
    if share(middle.largest_radius, nearest) <= *worst || !middle.all_layers.meet(ball.layers) {
        return;
    }
    if !std::ptr::eq(middle, ball) && middle.layers.meet(ball.layers) {
        *worst = worst.max(share(middle.radius, middle.position));
    }
    // The nearer side first, so that what it finds rules out most of the other.
    let axis = middle.bounds.size().max_position();
    let sides = if ball.position[axis] < middle.position[axis] { [before, after] } else { [after, before] };
    for side in sides {
        search(side, ball, worst);
    }
}

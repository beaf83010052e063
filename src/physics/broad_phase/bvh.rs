//! A bounding volume hierarchy (BVH). Each node has eight children, whose boxes are tested together with SIMD.

use super::{ALL_FOUR, LaneMask, WideAabb};
use crate::physics::geometry::Bounds;
use bevy::math::DVec2;
use wide::f32x8;

const WIDTH: usize = 8;
/// Marks a child as an item rather than a node.
const ITEM: u32 = 1 << 31;

/// The boxes of a node's children. Rounding to `f32` keeps numbers in order, so boxes that overlap in `f64` still
/// overlap here.
#[derive(Clone, Debug)]
struct Node {
    min_x: f32x8,
    min_y: f32x8,
    max_x: f32x8,
    max_y: f32x8,
    children: [u32; WIDTH],
}

type Leaf = (Bounds, u32);

#[derive(Clone, Debug, Default)]
pub struct Bvh {
    /// The root is last.
    nodes: Vec<Node>,
    items: Vec<Leaf>,
    /// A box that no item enters, such as the inside of a plain room, to answer most queries at once.
    empty_box: Bounds,
    inside_empty_box: WideAabb,
}

impl Bvh {
    pub fn rebuild(&mut self, items: impl Iterator<Item = Leaf>) {
        self.nodes.clear();
        self.items.extend(items);
        if !self.items.is_empty() {
            let (all, _) = build(&mut self.nodes, &mut self.items);
            self.empty_box = self.items.iter().fold(all, |empty_box, (item, _)| avoiding(empty_box, *item));
            self.inside_empty_box = WideAabb::inside(self.empty_box);
        }
        self.items.clear();
    }

    #[inline(always)]
    pub fn is_in_empty_box(&self, bounds: Bounds) -> bool {
        self.nodes.is_empty() || (bounds.min.cmpgt(self.empty_box.min) & bounds.max.cmplt(self.empty_box.max)).all()
    }

    #[inline(always)]
    pub fn in_empty_box(&self, boxes: &WideAabb) -> LaneMask {
        if self.nodes.is_empty() { ALL_FOUR } else { boxes.within(&self.inside_empty_box) }
    }

    /// A box that no item enters.
    pub fn empty_box(&self) -> Bounds {
        if self.nodes.is_empty() { Bounds::around(DVec2::ZERO, f64::INFINITY) } else { self.empty_box }
    }

    /// Whether it overlaps a child of the root.
    pub fn may_overlap(&self, bounds: Bounds) -> bool {
        self.nodes.last().is_some_and(|root| root.overlapping(&splat(bounds)) != 0)
    }

    #[inline]
    pub fn query(&self, bounds: Bounds, visit: &mut impl FnMut(usize)) {
        let Some(root) = self.nodes.last() else { return };
        let query = splat(bounds);
        let found = root.overlapping(&query);
        if found != 0 {
            self.descend(root, found, &query, visit);
        }
    }

    fn descend<'a>(&'a self, mut node: &'a Node, mut found: u32, query: &[f32x8; 4], visit: &mut impl FnMut(usize)) {
        while found != 0 {
            let child = node.children[found.trailing_zeros() as usize % WIDTH];
            found &= found - 1;
            if child & ITEM != 0 {
                visit((child & !ITEM) as usize);
                continue;
            }
            let below = &self.nodes[child as usize];
            let found_below = below.overlapping(query);
            // The last child needs no call of its own, and most nodes have only one.
            if found == 0 {
                (node, found) = (below, found_below);
            } else if found_below != 0 {
                self.descend(below, found_below, query, visit);
            }
        }
    }
}

#[inline(always)]
fn splat(bounds: Bounds) -> [f32x8; 4] {
    let splat = |side: f64| f32x8::splat(side as f32);
    [splat(bounds.min.x), splat(bounds.min.y), splat(bounds.max.x), splat(bounds.max.y)]
}

impl Node {
    #[inline(always)]
    fn overlapping(&self, [min_x, min_y, max_x, max_y]: &[f32x8; 4]) -> u32 {
        (self.min_x.simd_le(*max_x)
            & self.min_y.simd_le(*max_y)
            & min_x.simd_le(self.max_x)
            & min_y.simd_le(self.max_y))
        .to_bitmask()
    }
}

/// The largest part of `empty_box` that lies wholly to one side of `item`.
fn avoiding(empty_box: Bounds, item: Bounds) -> Bounds {
    let Bounds { min, max } = empty_box;
    let parts = [
        Bounds { min, max: max.with_x(max.x.min(item.min.x)) },
        Bounds { min, max: max.with_y(max.y.min(item.min.y)) },
        Bounds { min: min.with_x(min.x.max(item.max.x)), max },
        Bounds { min: min.with_y(min.y.max(item.max.y)), max },
    ];
    parts.into_iter().max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(empty_box)
}

fn build(nodes: &mut Vec<Node>, items: &mut [Leaf]) -> Leaf {
    let per_child = WIDTH.pow((items.len() - 1).max(1).ilog(WIDTH));
    arrange(items, per_child);
    // No query overlaps a box that is not a number.
    let mut children = [(Bounds::around(DVec2::NAN, 0.0), 0); WIDTH];
    let mut all = Bounds::EMPTY;
    for (child, group) in children.iter_mut().zip(items.chunks_mut(per_child)) {
        *child = if let [(bounds, id)] = group { (*bounds, *id | ITEM) } else { build(nodes, group) };
        all = all.union(child.0);
    }
    let lanes = |side: fn(Bounds) -> f64| f32x8::from_array(children.map(|(bounds, _)| side(bounds) as f32));
    nodes.push(Node {
        min_x: lanes(|bounds| bounds.min.x),
        min_y: lanes(|bounds| bounds.min.y),
        max_x: lanes(|bounds| bounds.max.x),
        max_y: lanes(|bounds| bounds.max.y),
        children: children.map(|(_, id)| id),
    });
    (all, nodes.len() as u32 - 1)
}

/// Orders the items so that each run of `group` of them lies close together.
fn arrange(items: &mut [Leaf], group: usize) {
    if group > 1 && items.len() > group {
        let spread = items.iter().map(|(bounds, _)| Bounds::around(bounds.center(), 0.0)).collect::<Bounds>().size();
        let axis = usize::from(spread.y > spread.x);
        let middle = items.len().div_ceil(group) / 2 * group;
        items.select_nth_unstable_by(middle, |a, b| {
            a.0.center()[axis].total_cmp(&b.0.center()[axis]).then(a.1.cmp(&b.1))
        });
        let (low, high) = items.split_at_mut(middle);
        arrange(low, group);
        arrange(high, group);
    }
}

//! Walls indexed for asking where balls fit.

use super::shape::Shape;
use super::wall::Wall;
use crate::physics::broad_phase::{Bvh, LaneMask, WideAabb, ones};
use crate::physics::geometry::{Bounds, Curve, Segment};
use bevy::math::DVec2;

/// With no more sides than this, testing each is quicker than indexing them.
const FEW_SIDES: usize = 32;

/// A fixed set of walls, for asking where a ball would fit among them: to place a crowd, for example.
///
/// Each question costs about the logarithm of the number of walls and of their points.
#[derive(Default)]
pub struct Solids {
    walls: Vec<Wall>,
    /// Each wall's box.
    bounds: Vec<Bounds>,
    closed: Bvh,
    /// The number of each wall's first curve.
    firsts: Vec<usize>,
    /// Each curve, and the number of its wall.
    curves: Vec<(Curve, usize)>,
    outlines: Bvh,
}

impl Solids {
    /// Indexes these walls where they now stand.
    pub fn new(walls: impl Iterator<Item = Wall>) -> Self {
        let walls: Vec<Wall> = walls.collect();
        let bounds: Vec<Bounds> = walls.iter().map(Wall::bounds).collect();
        let mut curves = Vec::new();
        let mut firsts = Vec::new();
        for (number, wall) in walls.iter().enumerate() {
            firsts.push(curves.len());
            wall.for_each_curve(|curve| curves.push((curve, number)));
        }
        let (mut closed, mut outlines) = (Bvh::default(), Bvh::default());
        closed.rebuild(bounds.iter().copied().zip(0..).filter(|&(_, number)| walls[number as usize].is_loop()));
        outlines.rebuild(curves.iter().map(|(curve, wall)| curve.bounds().grown(walls[*wall].half_width())).zip(0..));
        Self { walls, bounds, closed, firsts, curves, outlines }
    }

    /// Whether a ball here would overlap a wall, or would be inside a closed wall.
    pub fn block(&self, center: DVec2, radius: f64) -> bool {
        self.depth(center, radius) > 0.0 || self.enclose(center)
    }

    /// How far a ball here would be sunk into a wall, if at all.
    pub fn depth(&self, center: DVec2, radius: f64) -> f64 {
        let mut deepest = 0.0_f64;
        self.outlines.query(Bounds::around(center, radius), &mut |number| {
            let (curve, wall) = &self.curves[number];
            deepest = deepest.max(radius + self.walls[*wall].half_width() - curve.distance(center));
        });
        deepest
    }

    /// Whether the point is inside the middle line of a closed wall.
    pub fn enclose(&self, point: DVec2) -> bool {
        let mut inside = false;
        self.closed.query(Bounds::around(point, 0.0), &mut |wall| inside = inside || self.encloses(wall, point));
        inside
    }

    /// Visits the number of each closed wall that has the point inside its middle line.
    pub(in crate::physics) fn each_around(&self, point: DVec2, mut visit: impl FnMut(usize)) {
        self.closed.query(Bounds::around(point, 0.0), &mut |wall| {
            if self.encloses(wall, point) {
                visit(wall);
            }
        });
    }

    /// Which of the `asked` boxes a curve may enter.
    pub(in crate::physics) fn any_near(&self, boxes: &WideAabb, asked: LaneMask) -> LaneMask {
        let lanes = ones(asked & !self.outlines.in_empty_box(boxes));
        let mut near = 0;
        for lane in lanes {
            self.outlines.query(boxes.lane(lane), &mut |_| near |= 1 << lane);
        }
        near
    }

    /// Visits every curve that may enter `bounds`.
    pub(in crate::physics) fn each_near(&self, bounds: Bounds, mut visit: impl FnMut(Curve)) {
        self.outlines.query(bounds, &mut |number| visit(self.curves[number].0));
    }

    fn encloses(&self, wall: usize, point: DVec2) -> bool {
        match self.walls[wall].shape {
            Shape::Chain { .. } => self.chain_encloses(wall, point),
            Shape::Arc { .. } | Shape::Peg { .. } | Shape::Smooth { .. } => self.walls[wall].encloses(point),
        }
    }

    /// Counts the wall's sides that a ray to the right crosses.
    fn chain_encloses(&self, wall: usize, point: DVec2) -> bool {
        let mut inside = false;
        let ray = Bounds::between(point, point.with_x(self.bounds[wall].max.x));
        self.outlines.query(ray, &mut |number| {
            let (side, owner) = self.curves[number];
            if owner != wall {
                return;
            }
            let next = self
                .curves
                .get(number + 1)
                .filter(|(_, owner)| *owner == wall)
                .unwrap_or(&self.curves[self.firsts[wall]]);
            inside ^= Segment::is_right_of(side.at(0.0), next.0.at(0.0), point);
        });
        inside
    }
}

impl Wall {
    /// Whether the wall [encloses](Self::encloses) each of these points. It is quicker than asking about them one by
    /// one.
    pub fn encloses_each(&self, places: impl Iterator<Item = DVec2>) -> Vec<bool> {
        if matches!(&self.shape, Shape::Chain { points, closed: true } if points.len() > FEW_SIDES) {
            let sides = Solids::new(std::iter::once(self.clone()));
            return places.map(|place| sides.enclose(place)).collect();
        }
        places.map(|place| self.encloses(place)).collect()
    }

    /// How far `point` is from its surface; negative within its thickness.
    pub fn distance(&self, point: DVec2) -> f64 {
        let mut least = f64::INFINITY;
        self.for_each_curve(|curve| least = least.min(curve.distance(point)));
        least - self.half_width()
    }
}

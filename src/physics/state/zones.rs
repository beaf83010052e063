//! All the zones, and the gravity, drag and braking that a ball feels at any point.

use super::ballistic::Forces;
use super::balls::{Balls, Flags, Own};
use super::collider::Collider;
use super::field::Field;
use crate::physics::broad_phase::{Bvh, LaneMask, WideAabb};
use crate::physics::geometry::Bounds;
use crate::physics::model::{Ball, Settings, Solids, Source, Zone};
use crate::physics::tolerance::{LEAST_HOP, POINT_SIZE, hop_speed};
use bevy::math::DVec2;

/// All the zones, indexed for lookup.
#[derive(Default)]
pub struct Zones {
    pub all: Vec<Zone>,
    outlines: Solids,
    /// A box around them all.
    extent: Bounds,
    /// Whether any has gravity of its own.
    any_pulls: bool,
    /// The most that stands in for a point's size at any edge.
    point_size: f64,
}

impl Zones {
    pub fn new(all: Vec<Zone>) -> Self {
        let widest = all.iter().map(|zone| zone.outline().bounds().size().length()).fold(0.0, f64::max);
        Self {
            outlines: Solids::new(all.iter().map(Zone::outline)),
            extent: all.iter().map(|zone| zone.outline().bounds()).collect(),
            any_pulls: all.iter().any(|zone| zone.gravity.is_some()),
            point_size: POINT_SIZE * widest,
            all,
        }
    }

    /// The old and the new box of each zone that this list would change.
    pub fn changed_by(&self, new: &[Zone]) -> Bvh {
        let places = 0..self.all.len().max(new.len());
        let pairs = places.map(|place| [self.all.get(place), new.get(place)]).filter(|[old, new]| old != new);
        let mut boxes = Bvh::default();
        boxes.rebuild(pairs.flatten().flatten().map(|zone| (zone.outline().bounds(), 0)));
        boxes
    }

    /// Whether the point may be in a zone.
    #[inline(always)]
    fn may_hold(&self, point: DVec2) -> bool {
        !self.all.is_empty() && self.extent.contains(point)
    }

    /// Which of the `asked` boxes the edge of a zone enters. It may say yes wrongly, but never no.
    #[inline(always)]
    pub fn any_edge_near(&self, boxes: &WideAabb, asked: LaneMask) -> LaneMask {
        let asked = asked & boxes.overlapping(&self.extent.into());
        if asked == 0 { 0 } else { self.outlines.any_near(boxes, asked) }
    }

    /// What acts on a ball of this mass at this point.
    pub fn field(&self, settings: &Settings, own: Own, mass: f64, point: DVec2) -> Field {
        // Each value, with the number of the zone that it is from.
        let mut gravity = (None, settings.gravity);
        let mut drag = (None, own.drag.unwrap_or(settings.drag));
        let mut braking = (None, settings.braking);
        if self.may_hold(point) {
            self.outlines.each_around(point, |number| {
                let zone = &self.all[number];
                overrule(&mut gravity, number, zone.gravity);
                overrule(&mut drag, number, zone.drag);
                overrule(&mut braking, number, zone.braking);
            });
        }
        Field { forces: Forces { gravity: gravity.1 + own.force / mass, drag: drag.1 }, braking: braking.1 }
    }

    /// Where two zones both push a ball back to the edge between them, it crosses that ever more often, and ends up
    /// following it. This is then what acts on it, and the edge's normal.
    pub fn crease(&self, settings: &Settings, ball: &Ball) -> Option<(Field, DVec2)> {
        if !self.any_pulls {
            return None;
        }
        let mut crease = None;
        self.each_edge(Bounds::around(ball.position, LEAST_HOP * ball.radius.max(self.point_size)), |edge| {
            let width = LEAST_HOP * edge.size(ball.radius);
            let Some(near) = edge.curve.nearest(ball.position).filter(|near| near.distance < width) else { return };
            let on_edge = ball.position - near.normal * near.distance;
            let [front, back] =
                [width, -width].map(|off| self.field(settings, Own::of(ball), ball.mass, on_edge + near.normal * off));
            let pulls = [-front.forces.gravity.dot(near.normal), back.forces.gravity.dot(near.normal)];
            if ball.velocity.dot(near.normal).abs() < hop_speed(pulls[0].min(pulls[1]), width) {
                // It spends as much of its time on each side as makes their pulls cancel.
                crease = Some((front.blended(back, pulls[0] / (pulls[0] + pulls[1])), near.normal));
            }
        });
        crease
    }

    /// Visits every edge that may enter `bounds`.
    pub fn each_edge(&self, bounds: Bounds, mut visit: impl FnMut(Collider)) {
        self.outlines.each_near(bounds, |curve| visit(Collider::bare(curve)));
    }
}

fn overrule<T>(current: &mut (Option<usize>, T), zone: usize, value: Option<T>) {
    if let Some(value) = value
        && current.0 < Some(zone)
    {
        *current = (Some(zone), value);
    }
}

/// Brings [`Balls::fields`] and each ball's [`Flags::VARIED`] up to date. Returns whether any ball may be varied.
pub fn update_fields(settings: &Settings, zones: &Zones, sources: &[Source], balls: &mut Balls) -> bool {
    let mut owns = balls.own.iter().copied().chain(sources.iter().map(|source| Own::of(&source.ball)));
    let is_braked = settings.braking > 0.0;
    let is_varied = is_braked || !zones.all.is_empty() || !balls.links.is_empty() || owns.any(|own| own.has_forces());
    if !is_varied && balls.fields.is_empty() {
        return false;
    }
    let world = Field { forces: Forces { gravity: settings.gravity, drag: settings.drag }, braking: settings.braking };
    balls.fields.clear();
    balls.fields.resize(if is_varied { balls.len() } else { 0 }, world);
    for (index, body) in balls.bodies.iter_mut().enumerate() {
        let own = balls.own.get(index);
        if own.is_some_and(Own::has_forces) || zones.may_hold(body.position) {
            balls.fields[index] =
                zones.field(settings, own.copied().unwrap_or_default(), balls.details[index].mass, body.position);
        }
        body.flags.set(Flags::VARIED, is_braked || body.is_linked() || is_varied && balls.fields[index] != world);
    }
    is_varied
}

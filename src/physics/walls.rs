//! All the walls, cut into pieces and indexed for lookup.

use super::broad::Tree;
use super::geometry::{Bounds, Curve, Nearest, Touch};
use super::piece::{Drive, Piece};
use super::wall::Wall;
use bevy::math::DVec2;

/// A segment longer than this many spacings is indexed in parts, or its one large box would
/// swell every node above it.
const LONG_PIECE: f64 = 2.0;
const MOST_PARTS: f64 = 64.0;

#[derive(Clone, Debug)]
struct WallSlot {
    wall: Wall,
    /// Stays set once it has moved, so that a paddle's pauses do not rebuild the still tree.
    mobile: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walls {
    /// A removed wall leaves its slot empty, so the others keep their numbers.
    slots: Vec<Option<WallSlot>>,
    vacant: Vec<usize>,
    /// The still walls' pieces, then the mobile ones'.
    pub pieces: Vec<Piece>,
    still_pieces: usize,
    still: Tree,
    moving: Tree,
    mobile: Vec<usize>,
    stale: bool,
    /// Set when the pieces' numbers change, for whoever remembers them to clear.
    pub renumbered: bool,
    /// Test every piece, for [`Method::BruteForce`](super::Method::BruteForce).
    exhaustive: bool,
    /// Whether some wall takes energy from a hit.
    pub lossy: bool,
    pub has_sensors: bool,
    /// Whether some solid wall moves in the current step.
    pub is_driven: bool,
    /// A typical distance between still pieces.
    pub spacing: f64,
    /// The width of the still walls together, or of the widest moving one.
    pub span: f64,
}

impl Walls {
    #[inline]
    pub fn get(&self, index: usize) -> Option<&Wall> {
        self.slots.get(index)?.as_ref().map(|slot| &slot.wall)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Wall)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, &slot.as_ref()?.wall)))
    }

    pub fn add(&mut self, wall: Wall) -> usize {
        let index = self.vacant.pop().unwrap_or(self.slots.len());
        self.slots.resize(self.slots.len().max(index + 1), None);
        self.slots[index] = Some(WallSlot { mobile: wall.moves(), wall });
        self.stale = true;
        index
    }

    /// Returns whether more has changed than a mobile wall's speed.
    pub fn set(&mut self, index: usize, wall: Wall) -> bool {
        let Some(Some(slot)) = self.slots.get_mut(index) else { return false };
        let steered = slot.mobile && Wall { velocity: wall.velocity, spin: wall.spin, ..slot.wall.clone() } == wall;
        let changed = !steered && slot.wall != wall;
        self.stale |= changed;
        *slot = WallSlot { mobile: slot.mobile || wall.moves(), wall };
        changed
    }

    /// Changes the velocity of a wall that is mobile already.
    pub fn steer(&mut self, index: usize, velocity: DVec2) {
        if let Some(Some(WallSlot { wall, mobile: true })) = self.slots.get_mut(index) {
            wall.velocity = velocity;
        }
    }

    pub fn remove(&mut self, index: usize) {
        if self.slots.get_mut(index).and_then(Option::take).is_some() {
            self.vacant.push(index);
            self.stale = true;
        }
    }

    /// A quick test that may say yes wrongly, but never no.
    #[inline(always)]
    pub fn any_near(&self, bounds: Bounds) -> bool {
        self.still.may_overlap(bounds) || self.any_mobile_near(bounds)
    }

    #[inline(always)]
    pub fn any_mobile_near(&self, bounds: Bounds) -> bool {
        self.exhaustive || self.moving.may_overlap(bounds)
    }

    /// A box that no piece enters during the step.
    pub fn clearing(&self) -> Bounds {
        if self.exhaustive { Bounds::EMPTY } else { self.still.clearing().intersection(self.moving.clearing()) }
    }

    pub fn mobile_pieces(&self) -> usize {
        self.pieces.len() - self.still_pieces
    }

    pub fn is_mobile(&self, piece: usize) -> bool {
        piece >= self.still_pieces
    }

    pub fn mobile(&self) -> impl Iterator<Item = (usize, &Wall)> {
        self.mobile.iter().filter_map(|&index| Some((index, self.get(index)?)))
    }

    pub fn any_moves(&self) -> bool {
        if self.stale { self.iter().any(|(_, wall)| wall.moves()) } else { self.mobile().any(|(_, wall)| wall.moves()) }
    }

    /// Brings the pieces and trees up to date for a step of this length.
    pub fn prepare(&mut self, seconds: f64, exhaustive: bool) {
        self.exhaustive = exhaustive;
        self.refresh();
        let is_driven = self.mobile().any(|(_, wall)| wall.moves() && !wall.sensor);
        self.is_driven = is_driven;
        self.pieces.truncate(self.still_pieces);
        for &index in &self.mobile {
            if let Some(slot) = &self.slots[index] {
                cut(&slot.wall, index, &mut self.pieces);
            }
        }
        let pieces = self.pieces.iter().enumerate().skip(self.still_pieces);
        self.moving.rebuild(pieces.map(|(index, piece)| (piece.swept_bounds(seconds), index as u32)));
    }

    /// Indexes the still walls again, if any wall has changed.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        self.renumbered = true;
        self.pieces.clear();
        self.mobile.clear();
        for (index, slot) in self.slots.iter().enumerate() {
            match slot {
                Some(WallSlot { mobile: true, .. }) => self.mobile.push(index),
                Some(WallSlot { wall, .. }) => cut(wall, index, &mut self.pieces),
                None => {}
            }
        }
        let lossy = self.iter().any(|(_, wall)| wall.restitution.is_some_and(|restitution| restitution < 1.0));
        self.lossy = lossy;
        let has_sensors = self.iter().any(|(_, wall)| wall.sensor);
        self.has_sensors = has_sensors;
        self.still_pieces = self.pieces.len();
        let size = self.pieces.iter().map(|piece| piece.curve.bounds()).collect::<Bounds>().size();
        self.spacing = size.max_element() / (self.pieces.len() as f64).sqrt();
        self.span =
            self.mobile().map(|(_, wall)| wall.bounds().size().max_element()).fold(size.max_element(), f64::max);
        let longest = LONG_PIECE * self.spacing;
        self.still.rebuild(self.pieces.iter().enumerate().flat_map(|(index, piece)| {
            let line = piece.curve.segment().map(|segment| segment.line).filter(|_| piece.extent > longest);
            let parts = line.map_or(1.0, |_| (piece.extent / longest).ceil().min(MOST_PARTS));
            (0..parts as u32).map(f64::from).map(move |part| {
                let bounds = line.map_or(piece.swept_bounds(0.0), |line| {
                    Bounds::between(line.at(part / parts), line.at((part + 1.0) / parts)).grown(piece.margin())
                });
                (bounds, index as u32)
            })
        }));
    }

    /// Moves the mobile walls on.
    pub fn advance(&mut self, seconds: f64) {
        for &index in &self.mobile {
            if let Some(slot) = &mut self.slots[index] {
                slot.wall = slot.wall.after(seconds);
            }
        }
    }

    /// Visits, perhaps more than once, every piece that may enter `bounds` during the step.
    #[inline]
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        if self.exhaustive {
            return (0..self.pieces.len()).for_each(visit);
        }
        self.still.query(bounds, &mut visit);
        self.moving.query(bounds, &mut visit);
    }

    /// The earliest touch that `sweep` finds with a piece near `bounds`. Ties go to the lower number.
    #[inline]
    pub fn first_touch(
        &self,
        bounds: Bounds,
        mut sweep: impl FnMut(usize, &Piece) -> Option<Touch>,
    ) -> Option<(usize, Touch)> {
        let mut first: Option<(usize, Touch)> = None;
        self.near(bounds, |number| {
            if let Some(touch) = sweep(number, &self.pieces[number])
                && first.is_none_or(|(other, first)| (touch.t, number) < (first.t, other))
            {
                first = Some((number, touch));
            }
        });
        first
    }

    /// The piece's wall, unless it has been broken or is a sensor.
    pub fn solid(&self, piece: &Piece) -> Option<&Wall> {
        self.get(piece.wall as usize).filter(|wall| !wall.sensor)
    }

    /// Visits the solid pieces around a ball, with how it stands to each at `time`.
    #[inline]
    pub fn around(&self, center: DVec2, range: f64, time: f64, mut visit: impl FnMut(usize, &Piece, Nearest)) {
        self.near(Bounds::around(center, range), |index| {
            let piece = &self.pieces[index];
            if let Some(near) = self.solid(piece).and_then(|_| piece.curve_at(time).nearest(center)) {
                visit(index, piece, near);
            }
        });
    }
}

impl Drive {
    pub fn of(wall: &Wall) -> Self {
        Self { pivot: wall.position, velocity: wall.velocity, spin: wall.spin }
    }
}

fn cut(wall: &Wall, index: usize, pieces: &mut Vec<Piece>) {
    let piece = |curve: Curve| Piece::new(curve, wall.half_width(), index, wall.layers, Drive::of(wall));
    wall.for_each_curve(|curve| pieces.push(piece(curve)));
}

//! A round's bricks: a few shapes, mirrored, that are hardest at their hearts.

use super::twists::{FIELD, Twist};
use crate::scene::{Brick, BrickTable, Form, Grade};
use bevy::math::{IVec2, dvec2, ivec2};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

/// The cells of the left half that may hold bricks. A lane is left round them, and the floor is clear.
const HALF: IVec2 = ivec2(22, 18);
/// The same, when the bricks have moved to the sides.
const SIDE: IVec2 = ivec2(11, 27);
/// Cells between those and the top left corner of the field.
const LANE: f64 = 2.0;
/// In the first round, and more for each after it.
const FIRST_BRICKS: usize = 200;
const MORE_BRICKS: usize = 20;
/// In hundredths of the bricks: in the first round, and more for each after it.
const FIRST_STONE: usize = 12;
const MORE_STONE: usize = 2;
const MORE_STEEL: usize = 2;

/// Whole numbers throughout, so that a seed gives the same picture on every machine.
struct Blob {
    heart: IVec2,
    /// How many times a step across, and a step down, counts.
    squash: IVec2,
    outline: Outline,
}

#[derive(Clone, Copy)]
enum Outline {
    Disc,
    Diamond,
    Square,
    Ring,
}

impl Blob {
    fn new(room: IVec2, random: &mut Xoshiro256PlusPlus) -> Self {
        let outlines = [Outline::Disc, Outline::Diamond, Outline::Square, Outline::Ring];
        let across = random.random_range(4..room.x + 4).min(room.x - 1);
        Self {
            heart: ivec2(across, random.random_range(4..room.y - 4)),
            squash: ivec2(random.random_range(8..13), random.random_range(8..13)),
            outline: outlines[random.random_range(0..4u32) as usize],
        }
    }

    /// How far a cell is from the heart.
    fn depth(&self, cell: IVec2) -> i32 {
        let step = (cell - self.heart).abs() * self.squash;
        match self.outline {
            Outline::Disc => step.length_squared().isqrt(),
            Outline::Diamond => (step.x + step.y) * 4 / 5,
            Outline::Square => step.max_element() * 6 / 5,
            Outline::Ring => 5 * (step.length_squared().isqrt() - 55).abs() / 2,
        }
    }
}

pub fn draw(round: u32, twist: Twist, random: &mut Xoshiro256PlusPlus) -> BrickTable {
    let later = round as usize - 1;
    let pairs = (FIRST_BRICKS + MORE_BRICKS * later) / 2;
    let steel = pairs * MORE_STEEL * later / 100;
    let stone = pairs * (FIRST_STONE + MORE_STONE * later) / 100;

    let mut picture = BrickTable::new(dvec2(LANE * Brick::SIZE, FIELD.y - LANE * Brick::SIZE));
    let edge = twist.outline().wall(Form::Wall);
    let is_clear = |center| edge.encloses(center) && edge.distance(center) > LANE * Brick::SIZE;
    let room = if twist == Twist::BricksAside { SIDE } else { HALF };
    let blobs: Vec<Blob> = (0..2).map(|_| Blob::new(room, random)).collect();
    let mut cells: Vec<IVec2> = (0..room.y).flat_map(|row| (0..room.x).map(move |column| ivec2(column, row))).collect();
    cells.retain(|&cell| is_clear(picture.square(cell).center()));
    cells.sort_by_key(|&cell| blobs.iter().map(|blob| blob.depth(cell)).min());

    for (rank, cell) in cells.into_iter().take(pairs).enumerate() {
        let grade = match rank {
            _ if rank < steel => Grade::Steel,
            _ if rank < steel + stone => Grade::Stone,
            _ => Grade::Glass,
        };
        for column in [cell.x, 2 * HALF.x - 1 - cell.x] {
            picture.paint(picture.square(ivec2(column, cell.y)).center(), Some(Brick { grade, is_gem: false }));
        }
    }
    picture
}

//! `[[bricks]]`: a picture in rows of characters.

use super::number::Xy;
use super::origin::Origin;
use crate::physics::geometry::Bounds;
use crate::physics::{Shape, Wall};
use bevy::math::{DVec2, IVec2, dvec2, ivec2};
use serde::{Deserialize, Serialize};

/// The letter for no brick. A space means the same.
const BLANK: char = '.';

/// How hard a brick is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Marked 8.
    Glass,
    /// Marked 30.
    Stone,
    /// Marked 80.
    Steel,
}

impl Grade {
    /// From soft to hard.
    pub const ALL: [Self; 3] = [Self::Glass, Self::Stone, Self::Steel];

    /// The least speed that smashes it, in units per sixtieth of a second.
    pub fn mark(self) -> f64 {
        match self {
            Self::Glass => 8.0,
            Self::Stone => 30.0,
            Self::Steel => 80.0,
        }
    }
}

/// What one letter of a picture stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brick {
    /// How hard it is.
    pub grade: Grade,
    /// Whether the level is won only once it is smashed.
    pub is_gem: bool,
}

impl Brick {
    /// The side of a brick whose table gives none.
    pub const SIZE: f64 = 20.0;

    fn letter(self) -> char {
        match (self.grade, self.is_gem) {
            (Grade::Glass, false) => 'o',
            (Grade::Glass, true) => 'O',
            (Grade::Stone, false) => 'x',
            (Grade::Stone, true) => 'X',
            (Grade::Steel, false) => '#',
            (Grade::Steel, true) => '@',
        }
    }

    fn of(letter: char) -> Option<Self> {
        let mut all = Grade::ALL.into_iter().flat_map(|grade| [false, true].map(|is_gem| Self { grade, is_gem }));
        all.find(|brick| brick.letter() == letter)
    }

    /// The wall of a brick that fills this square.
    pub fn wall(Bounds { min, max }: Bounds) -> Wall {
        Wall::new(Shape::polygon([min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)]))
    }
}

/// `[[bricks]]`
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BrickTable {
    /// The picture's top left corner.
    pub corner: Xy,
    /// The side of each brick.
    #[serde(default = "default_size", skip_serializing_if = "is_default_size")]
    pub size: f64,
    /// From top to bottom, a letter for each brick.
    pub rows: Vec<String>,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

fn default_size() -> f64 {
    Brick::SIZE
}

fn is_default_size(size: &f64) -> bool {
    *size == Brick::SIZE
}

impl BrickTable {
    /// The most rows, and the most letters in one.
    pub const MOST_CELLS: usize = 500;

    /// A picture with nothing in it yet.
    pub fn new(corner: DVec2) -> Self {
        Self { corner: Xy(corner), size: Brick::SIZE, rows: Vec::new(), origin: Origin::default() }
    }

    /// Each brick and its square, row by row.
    pub fn bricks(&self) -> impl Iterator<Item = (Bounds, Brick)> {
        self.letters().filter_map(|(cell, letter)| Some((self.square(cell), Brick::of(letter)?)))
    }

    fn letters(&self) -> impl Iterator<Item = (IVec2, char)> {
        let rows = (0..).zip(&self.rows);
        rows.flat_map(|(row, text)| (0..).zip(text.chars()).map(move |(column, letter)| (ivec2(column, row), letter)))
    }

    /// The first letter that stands for nothing, and its cell.
    pub(super) fn stray_letter(&self) -> Option<(IVec2, char)> {
        self.letters().find(|&(_, letter)| !matches!(letter, BLANK | ' ') && Brick::of(letter).is_none())
    }

    /// The column and row that a point is in. They may be outside the picture.
    pub fn cell(&self, point: DVec2) -> IVec2 {
        ((point - self.corner.0) * dvec2(1.0, -1.0) / self.size).floor().as_ivec2()
    }

    /// The square of a cell.
    pub fn square(&self, cell: IVec2) -> Bounds {
        let corner = |cell: DVec2| self.corner.0 + cell * dvec2(1.0, -1.0) * self.size;
        Bounds::between(corner(cell.as_dvec2()), corner(cell.as_dvec2() + 1.0))
    }

    /// The brick at a point.
    pub fn at(&self, point: DVec2) -> Option<Brick> {
        let cell = self.cell(point).as_usizevec2();
        Brick::of(self.rows.get(cell.y)?.chars().nth(cell.x)?)
    }

    /// Sets or clears the brick at a point. The picture grows to take it, unless it would be far too large.
    pub fn paint(&mut self, point: DVec2, brick: Option<Brick>) {
        let cell = self.cell(point);
        let is_near = cell.as_i64vec2().abs().max_element() <= Self::MOST_CELLS as i64;
        if self.at(point) == brick || !is_near {
            return;
        }
        let before = (-cell).max(IVec2::ZERO);
        let [column, row] = (cell + before).as_usizevec2().to_array();
        self.corner.0 -= before.as_dvec2() * dvec2(1.0, -1.0) * self.size;
        let indent = BLANK.to_string().repeat(before.x as usize);
        let old = self.rows.iter().map(|text| format!("{indent}{text}"));
        self.rows = std::iter::repeat_n(String::new(), before.y as usize).chain(old).collect();
        self.rows.resize(self.rows.len().max(row + 1), String::new());

        let mut letters: Vec<char> = self.rows[row].chars().collect();
        letters.resize(letters.len().max(column + 1), BLANK);
        letters[column] = brick.map_or(BLANK, Brick::letter);
        self.rows[row] = letters.into_iter().collect();
    }
}

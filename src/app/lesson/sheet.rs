//! A step as plain data: what the learner has set, and what is then shown.

use crate::app::theme::{AMBER, CORAL, CYAN, GREEN, MUTED, TEXT, VIOLET};
use crate::physics::geometry::{Line, Segment};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::Color32;

// A quantity has one colour, in the picture and in the formulas.
pub const MOVE: Color32 = CYAN;
pub const WALL: Color32 = AMBER;
pub const BETWEEN: Color32 = VIOLET;
pub const NORMAL: Color32 = GREEN;
pub const ALARM: Color32 = CORAL;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knob {
    Speed,
    FrameRate,
    Scalar,
    Test,
    Radius,
    ShiftBall,
    Caps,
    Hit,
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    LineLine,
    SegmentLine,
    SegmentSegment,
}

#[derive(Clone, Debug)]
pub struct Knobs {
    pub handles: Vec<DVec2>,
    pub speed: f64,
    pub frame_rate: f64,
    pub scalar: f64,
    pub test: Test,
    pub radius: f64,
    pub shift_ball: bool,
    pub caps: bool,
    /// How many of the frame's hits are shown.
    pub hits: usize,
}

impl Knobs {
    /// As a step begins, with its handles here.
    pub fn new(handles: &[DVec2]) -> Self {
        Self {
            handles: handles.to_vec(),
            speed: 6600.0,
            frame_rate: 60.0,
            scalar: 1.5,
            test: Test::SegmentSegment,
            radius: 45.0,
            shift_ball: false,
            caps: true,
            hits: 2,
        }
    }

    pub(super) fn line(&self, first: usize) -> Line {
        Line::through(self.handles[first], self.handles[first + 1])
    }

    pub(super) fn segment(&self, first: usize) -> Segment {
        Segment::new(self.handles[first], self.handles[first + 1])
    }
}

#[derive(Clone, Debug)]
pub enum Figure {
    Arrow(Line),
    Solid(Line),
    Dashed(Line),
    Endless(Line),
    /// Ticks from 0 to 1.
    Ruler(Line),
    /// The parallelogram at a corner between two vectors.
    Area(DVec2, DVec2, DVec2),
    Ball(DVec2, f64),
    Ring(DVec2, f64),
    Capsule(Segment, f64),
    Dot(DVec2),
    /// Text near a place, on the side given by the vector.
    Label(DVec2, DVec2, String),
}

#[derive(bevy::prelude::Resource, Clone, Debug, Default)]
pub struct Sheet {
    pub marks: Vec<(Figure, Color32)>,
    /// Lines of working, each in coloured spans.
    pub rows: Vec<Vec<(String, Color32)>>,
    pub verdict: (String, Color32),
    /// For the plot of t against t2.
    pub plotted: Option<DVec2>,
    /// How many hits there are to step through.
    pub hits: usize,
}

impl Sheet {
    /// The working and the verdict as plain text.
    pub fn text(&self) -> String {
        let rows = self.rows.iter().map(|row| row.iter().map(|(span, _)| span.as_str()).collect::<String>() + "\n");
        rows.collect::<String>() + &self.verdict.0
    }

    pub(super) fn mark(&mut self, mark: Figure, color: Color32) {
        self.marks.push((mark, color));
    }

    pub(super) fn label(&mut self, at: DVec2, side: DVec2, text: impl ToString, color: Color32) {
        self.mark(Figure::Label(at, side.normalize_or(DVec2::Y), text.to_string()), color);
    }

    pub(super) fn point(&mut self, at: DVec2, side: DVec2, text: impl ToString, color: Color32) {
        self.mark(Figure::Dot(at), color);
        self.label(at, side, text, color);
    }

    /// An arrow with its start and its run named.
    pub(super) fn vector(&mut self, line: Line, [start, run]: [&str; 2], color: Color32) {
        self.mark(Figure::Arrow(line), color);
        self.label(line.at(0.88), line.direction.perp(), run, color);
        if !start.is_empty() {
            self.label(line.anchor, (-line.direction).normalize_or(dvec2(0.0, -1.0)), start, color);
        }
    }

    /// A line of working. Each quantity's name in it takes that quantity's colour.
    pub(super) fn row(&mut self, text: impl AsRef<str>) {
        let words = text.as_ref().split_inclusive(|letter: char| !letter.is_alphanumeric());
        let spans = words.flat_map(|word| {
            let (name, rest) = word.split_at(word.trim_end_matches(|letter: char| !letter.is_alphanumeric()).len());
            let color = match name {
                "P" | "A" | "t" | "anchor" | "direction" => MOVE,
                "Q" | "B" | "t2" | "scalar" => WALL,
                "C" | "d" | "r" | "R" => BETWEEN,
                "n" | "j" => NORMAL,
                _ => TEXT,
            };
            [(name.to_owned(), color), (rest.to_owned(), TEXT)]
        });
        self.rows.push(spans.collect());
    }

    pub(super) fn hit(mut self, verdict: impl ToString) -> Self {
        self.verdict = (verdict.to_string(), GREEN);
        self
    }

    pub(super) fn miss(mut self, verdict: impl ToString) -> Self {
        self.verdict = (verdict.to_string(), MUTED);
        self
    }

    pub(super) fn alarm(mut self, verdict: impl ToString) -> Self {
        self.verdict = (verdict.to_string(), ALARM);
        self
    }
}

/// Up to three decimals, without trailing zeros.
pub(super) fn num(number: f64) -> String {
    format!("{}", (number * 1e3).round() / 1e3 + 0.0)
}

pub(super) fn xy(point: DVec2) -> String {
    let short = |number: f64| if number.abs() <= 1.0 { num(number) } else { num((number * 10.0).round() / 10.0) };
    format!("({}, {})", short(point.x), short(point.y))
}

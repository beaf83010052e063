//! A frame's shapes, in points on the screen, packed as the shader reads them.

use super::specks::Speck;
use crate::scene::Grade;
use bevy::prelude::Resource;
use bevy_egui::egui::{Color32, Pos2, Rect, Vec2};
use std::time::Instant;

/// More shapes than this in one frame are left out.
pub const MOST_SHAPES: usize = 1 << 20;
pub type Packed = [[u8; 4]; 8];

/// These match the constants in shapes.wgsl.
#[derive(Clone, Copy)]
enum Primitive {
    Stroke = 1,
    Beam,
    Ball,
    Arc,
    Triangle,

    Specks,
    Brick,
}

/// A colour with its own opacity, and the points of glow around it.
#[derive(Clone, Copy)]
pub struct Ink {
    pub color: Color32,
    pub opacity: f32,
    pub glow: f32,
}

impl From<Color32> for Ink {
    fn from(color: Color32) -> Self {
        Self { color, opacity: 1.0, glow: 0.0 }
    }
}

pub trait Inked: Into<Ink> {
    fn faded(self, opacity: f32) -> Ink {
        let ink = self.into();
        Ink { opacity: ink.opacity * opacity, ..ink }
    }

    fn glowing(self, glow: f32) -> Ink {
        Ink { glow, ..self.into() }
    }
}

impl<T: Into<Ink>> Inked for T {}

#[derive(Resource, Default)]
pub struct Canvas {
    pub shapes: Vec<Packed>,
    pub specks: Vec<Speck>,
    /// Whether there is no graphics card, so that each shape costs the processor dearly.
    pub is_software: bool,
    /// The CPU time that the shapes of a drawn frame have lately taken to make.
    pub drawing_ms: f64,
    began: Option<Instant>,
}

impl Canvas {
    pub(super) fn begin(&mut self) {
        self.shapes.clear();
        self.specks.clear();
        self.began = Some(Instant::now());
    }

    pub(super) fn end(&mut self) {
        let spent = self.began.map_or(0.0, |began| 1e3 * began.elapsed().as_secs_f64());
        self.drawing_ms += (spent - self.drawing_ms) / 10.0;
    }

    #[inline]
    fn push(&mut self, kind: Primitive, a: Pos2, b: Vec2, [radius, extra]: [f32; 2], ink: Ink) {
        if self.shapes.len() < MOST_SHAPES {
            let color = [ink.color.r(), ink.color.g(), ink.color.b(), (255.0 * ink.opacity) as u8];
            let kind = (kind as u32 | ((4.0 * ink.glow) as u32) << 8).to_le_bytes();
            let bytes = f32::to_le_bytes;
            self.shapes.push([
                bytes(a.x),
                bytes(a.y),
                bytes(b.x),
                bytes(b.y),
                bytes(radius),
                bytes(extra),
                color,
                kind,
            ]);
        }
    }

    /// A line with round ends; a disc if they are one point.
    pub fn stroke(&mut self, from: Pos2, to: Pos2, radius: f32, ink: Ink) {
        self.push(Primitive::Stroke, from, to.to_vec2(), [radius, 0.0], ink);
    }

    /// A line of added light with square ends, so that a chain of them is even. It starts at
    /// `start_share` of its opacity.
    pub fn beam(&mut self, from: Pos2, to: Pos2, radius: f32, start_share: f32, ink: Ink) {
        self.push(Primitive::Beam, from, to.to_vec2(), [radius, start_share], ink);
    }

    /// A shaded disc, with a spot towards `facing` unless that is zero.
    #[inline]
    pub fn ball(&mut self, center: Pos2, radius: f32, facing: Vec2, ink: Ink) {
        self.push(Primitive::Ball, center, facing, [radius, f32::from(facing != Vec2::ZERO)], ink);
    }

    /// A square with its grade's pattern. `light` whitens it, from 0 to 1.
    pub fn brick(&mut self, center: Pos2, half_side: f32, grade: Grade, light: f32, ink: Ink) {
        self.push(Primitive::Brick, center, Vec2::splat(light), [half_side, f32::from(grade as u8)], ink);
    }

    /// A small plain disc. All of a frame's specks lie where the first does among the shapes.
    #[inline]
    pub fn speck(&mut self, center: Pos2, radius: f32, color: Color32) {
        if self.specks.is_empty() {
            self.push(Primitive::Specks, Pos2::ZERO, Vec2::ZERO, [0.0; 2], Color32::WHITE.into());
        }
        self.specks.push(Speck { center, radius, color });
    }

    /// `angles` are its start and span, in radians.
    pub fn arc(&mut self, center: Pos2, radius: f32, angles: Vec2, half_width: f32, ink: Ink) {
        self.push(Primitive::Arc, center, angles, [radius, half_width], ink);
    }

    pub fn triangle(&mut self, [a, b, c]: [Pos2; 3], ink: Ink) {
        self.push(Primitive::Triangle, a, b.to_vec2(), [c.x, c.y], ink);
    }

    pub fn rectangle(&mut self, rect: Rect, ink: Ink) {
        self.triangle([rect.left_top(), rect.right_top(), rect.right_bottom()], ink);
        self.triangle([rect.left_top(), rect.right_bottom(), rect.left_bottom()], ink);
    }
}

//! From the world to the screen, in double precision, so that a scene far from the origin is sharp.

use crate::physics::geometry::Bounds;
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{PointerButton, Pos2, Rect, Response, pos2};

const LEAST_ZOOM: f64 = 1e-3;
const MOST_ZOOM: f64 = 1e4;
/// Zoom, as a power of e, for each point of scrolling.
const ZOOM_A_POINT: f64 = 0.003;

#[derive(Clone, Copy)]
pub struct View {
    pub rect: Rect,
    pub center: DVec2,
    /// Points to a unit.
    pub scale: f64,
}

impl Default for View {
    fn default() -> Self {
        Self { rect: Rect::ZERO, center: DVec2::ZERO, scale: 1.0 }
    }
}

impl View {
    /// Shows all of `bounds` in `rect`, less a margin in points.
    pub fn fit(bounds: Bounds, rect: Rect, margin: f32) -> Self {
        let room = dvec2(rect.width().into(), rect.height().into()) - 2.0 * f64::from(margin);
        let scale = (room.max(DVec2::ONE) / bounds.size()).min_element();
        Self { rect, center: bounds.center(), scale: if scale.is_finite() { scale } else { 1.0 } }
    }

    /// Shows all of `rect`, with the world where it was.
    pub fn covering(self, rect: Rect) -> Self {
        Self { rect, center: self.to_world(rect.center()), ..self }
    }

    /// A length in the world, in points.
    pub fn points(self, length: f64) -> f32 {
        (length * self.scale) as f32
    }

    /// A length in points, in the world.
    pub fn units(self, points: f64) -> f64 {
        points / self.scale
    }

    #[inline]
    pub fn to_screen(self, point: DVec2) -> Pos2 {
        let offset = (point - self.center) * self.scale;
        let middle = self.rect.center();
        pos2(middle.x + offset.x as f32, middle.y - offset.y as f32)
    }

    pub fn to_world(self, point: Pos2) -> DVec2 {
        let offset = point - self.rect.center();
        self.center + dvec2(offset.x.into(), (-offset.y).into()) / self.scale
    }

    /// The part of the world that is shown.
    pub fn bounds(self) -> Bounds {
        Bounds::between(self.to_world(self.rect.min), self.to_world(self.rect.max))
    }
}

/// The user's pan and zoom, on top of a view that fits the scene.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pan: DVec2,
    zoom: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { pan: DVec2::ZERO, zoom: 1.0 }
    }
}

impl Camera {
    pub fn pan_by(&mut self, units: DVec2) {
        self.pan += units;
    }

    /// The wheel zooms about the pointer, and the right or middle button pans.
    pub fn steer(&mut self, fitted: View, area: &Response) -> View {
        let view =
            |camera: &Self| View { center: fitted.center + camera.pan, scale: fitted.scale * camera.zoom, ..fitted };
        if area.dragged_by(PointerButton::Secondary) || area.dragged_by(PointerButton::Middle) {
            self.pan -= dvec2(area.drag_delta().x.into(), (-area.drag_delta().y).into()) / view(self).scale;
        }
        if let Some(pointer) = area.hover_pos() {
            let (scroll, pinch) = area.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta()));
            let before = view(self).to_world(pointer);
            let factor = f64::from(pinch) * (ZOOM_A_POINT * f64::from(scroll)).exp();
            self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
            self.pan += before - view(self).to_world(pointer);
        }
        view(self)
    }
}

//! A great crowd of tiny balls, painted into one picture. Without a graphics card, a quad for each
//! would take a quarter of a second a frame.

use bevy_egui::egui::{Color32, Pos2, Rect};

/// A pixel for each of the window's: red, green, blue and opacity.
#[derive(Default)]
pub struct Specks {
    /// Empty in a frame that has no specks.
    pub pixels: Vec<[u8; 4]>,
    pub width: usize,
    height: usize,
    pixels_per_point: f32,
}

impl Specks {
    pub fn clear(&mut self, screen: Rect, pixels_per_point: f32) {
        let size = (screen.size() * pixels_per_point).ceil();
        self.pixels.clear();
        self.width = size.x as usize;
        self.height = size.y as usize;
        self.pixels_per_point = pixels_per_point;
    }

    /// Paints a disc with a smooth edge. Its centre and radius are in points.
    pub fn paint(&mut self, center: Pos2, radius: f32, color: Color32) {
        self.pixels.resize(self.width * self.height, [0; 4]);
        let center = center.to_vec2() * self.pixels_per_point;
        let reach = radius * self.pixels_per_point + 0.5;
        let span =
            |middle: f32, end: usize| (middle - reach + 0.5) as usize..((middle + reach + 0.5) as usize).min(end);
        for row in span(center.y, self.height) {
            for column in span(center.x, self.width) {
                let (across, down) = (column as f32 + 0.5 - center.x, row as f32 + 0.5 - center.y);
                let cover = (255.0 * (reach - (across * across + down * down).sqrt())) as u8;
                let pixel = &mut self.pixels[row * self.width + column];
                let [red, green, blue, _] = if cover >= pixel[3] { color.to_array() } else { *pixel };
                *pixel = [red, green, blue, pixel[3].saturating_add(cover)];
            }
        }
    }
}

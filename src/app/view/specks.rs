//! A great crowd of tiny balls, painted into one picture. Without a graphics card, a quad for each
//! would take a quarter of a second a frame.

use bevy::math::UVec2;
use bevy_egui::egui::{Color32, Pos2};

/// A small plain disc, in points.
#[derive(Clone, Copy)]
pub struct Speck {
    pub center: Pos2,
    pub radius: f32,
    pub color: Color32,
}

/// Fills `bytes` with the red, green, blue and opacity of each pixel of a window of this size.
pub fn paint(specks: &[Speck], size: UVec2, pixels_per_point: f32, bytes: &mut Vec<u8>) {
    let (width, height) = (size.x as usize, size.y as usize);
    bytes.clear();
    bytes.resize(4 * width * height, 0);
    let (pixels, _) = bytes.as_chunks_mut::<4>();
    for speck in specks {
        let center = speck.center.to_vec2() * pixels_per_point;
        let reach = speck.radius * pixels_per_point + 0.5;
        let span =
            |middle: f32, end: usize| (middle - reach + 0.5) as usize..((middle + reach + 0.5) as usize).min(end);
        for row in span(center.y, height) {
            for column in span(center.x, width) {
                let across = column as f32 + 0.5 - center.x;
                let down = row as f32 + 0.5 - center.y;
                let cover = (255.0 * (reach - (across * across + down * down).sqrt())) as u8;
                let pixel = &mut pixels[row * width + column];
                let [red, green, blue, _] = if cover >= pixel[3] { speck.color.to_array() } else { *pixel };
                *pixel = [red, green, blue, pixel[3].saturating_add(cover)];
            }
        }
    }
}

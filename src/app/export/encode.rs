//! Photos of the window, cut to the scene, and as PNG files.

use bevy_egui::egui::{ColorImage, Rect, vec2};
use image::{Rgb, RgbImage};
use std::io;

/// The part of a photo that lies in a rectangle, whose sides are given in shares of the photo's.
pub fn crop(photo: &ColorImage, within: Rect) -> RgbImage {
    let whole = vec2(photo.width() as f32, photo.height() as f32);
    let corner = (within.min.to_vec2() * whole).round();
    let size = (within.size() * whole).round().max(vec2(1.0, 1.0));
    RgbImage::from_fn(size.x as u32, size.y as u32, |column, row| {
        let column = (corner.x as usize + column as usize).min(photo.width() - 1);
        let row = (corner.y as usize + row as usize).min(photo.height() - 1);
        let [red, green, blue, _] = photo[(column, row)].to_array();
        Rgb([red, green, blue])
    })
}

pub fn png(picture: &RgbImage) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()?;
    Ok(bytes)
}

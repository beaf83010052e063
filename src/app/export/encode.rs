//! Photos of the window, as PNG and GIF files.

use bevy_egui::egui::{ColorImage, Rect, Vec2, vec2};
use std::io;

pub const GIF_RATE: u16 = 25;
/// In pixels. A wider picture is scaled down by a whole factor.
const MOST_GIF_WIDTH: f32 = 1400.0;
/// From 1 to 30: how few of the pixels are looked at in choosing a frame's colours.
const GIF_HASTE: i32 = 10;

/// The part of a photo that lies in a rectangle, whose sides are given in shares of the photo's.
pub struct Crop<'a>(pub &'a ColorImage, pub Rect);

impl Crop<'_> {
    fn photo_size(&self) -> Vec2 {
        vec2(self.0.width() as f32, self.0.height() as f32)
    }

    fn size(&self) -> Vec2 {
        (self.1.size() * self.photo_size()).round().max(Vec2::splat(1.0))
    }

    /// Row by row, at this size. The window may be resized while a GIF is made, and the GIF cannot be.
    fn pixels(&self, size: Vec2) -> Vec<[u8; 4]> {
        let Self(photo, within) = self;
        let cells = (0..size.y as u32).flat_map(|row| (0..size.x as u32).map(move |column| [column, row]));
        let pixel = |cell: [u32; 2]| {
            let share = Vec2::from(cell.map(|number| number as f32 + 0.5)) / size;
            let at = (within.min.to_vec2() + share * within.size()) * self.photo_size();
            photo[((at.x as usize).min(photo.width() - 1), (at.y as usize).min(photo.height() - 1))].to_array()
        };
        cells.map(pixel).collect()
    }
}

pub fn png(crop: &Crop) -> io::Result<Vec<u8>> {
    let size = crop.size();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x as u32, size.y as u32);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(crop.pixels(size).as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    size: Vec2,
    last: Vec<[u8; 4]>,
}

impl Gif {
    pub fn sized_for(crop: &Crop) -> io::Result<Self> {
        let size = (crop.size() / (crop.size().x / MOST_GIF_WIDTH).ceil()).ceil();
        let mut encoder = gif::Encoder::new(Vec::new(), size.x as u16, size.y as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, last: Vec::new() })
    }

    /// What has not changed is left clear, which keeps the file small.
    pub fn add(&mut self, crop: &Crop) -> io::Result<()> {
        let pixels = crop.pixels(self.size);
        let mut changes = pixels.clone();
        for (pixel, _) in changes.iter_mut().zip(&self.last).filter(|(pixel, last)| *pixel == *last) {
            *pixel = [0; 4];
        }
        self.last = pixels;
        let (width, height) = (self.size.x as u16, self.size.y as u16);
        let frame = gif::Frame::from_rgba_speed(width, height, changes.as_flattened_mut(), GIF_HASTE);
        let frame = gif::Frame { delay: 100 / GIF_RATE, dispose: gif::DisposalMethod::Keep, ..frame };
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

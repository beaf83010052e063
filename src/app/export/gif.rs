//! GIF files that are sharp and small.
//!
//! A GIF packs runs of one colour well. So a pixel is left clear while the last frame's is near enough to it, and
//! otherwise takes its neighbour's colour if that is.

use color_quant::NeuQuant;
use image::RgbImage;
use image::imageops::{self, FilterType};
use std::io;

/// Pictures a second.
pub const RATE: u16 = 25;
/// In pixels. A larger picture is scaled down to fit.
const MOST_SIDE: u32 = 800;
/// Beside the clear one. The first frame has more, since all that stands still keeps its colours from that.
const FIRST_COLORS: usize = 255;
const COLORS: usize = 63;
/// From 1 to 30: how few of the pixels are looked at in choosing a frame's colours.
const HASTE: i32 = 3;
/// A pixel may be wrong by one level for each so many of its brightness. On a dark ground, the least error shows.
const BRIGHTNESS_A_LEVEL: u32 = 10;
/// The bytes that a film may have at its start, and gain with each picture. One that has more is too busy for the full
/// rate, and goes on at half of it.
const FIRST_BYTES: usize = 250_000;
const BYTES_A_PICTURE: usize = 27_000;

type Color = [u8; 3];

pub struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// What a player shows after the frames so far.
    shown: RgbImage,
    /// The pictures that it has been given, and those that its frames last for.
    given: usize,
    covered: usize,
    pictures_a_frame: u16,
}

impl Gif {
    pub fn sized_for(picture: &RgbImage) -> io::Result<Self> {
        let longest = picture.width().max(picture.height()).max(MOST_SIDE);
        let [width, height] = [picture.width(), picture.height()].map(|side| (side * MOST_SIDE).div_ceil(longest));
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, shown: RgbImage::new(width, height), given: 0, covered: 0, pictures_a_frame: 1 })
    }

    /// The picture may have any size, since the window can be resized while a GIF is made.
    pub fn add(&mut self, picture: &RgbImage) -> io::Result<()> {
        self.given += 1;
        if self.covered >= self.given {
            return Ok(());
        }
        if self.encoder.get_ref().len() > FIRST_BYTES + self.covered * BYTES_A_PICTURE {
            self.pictures_a_frame = 2;
        }
        let picture = imageops::resize(picture, self.shown.width(), self.shown.height(), FilterType::Triangle);
        let delay = self.pictures_a_frame * 100 / RATE;
        let frame = gif::Frame { delay, dispose: gif::DisposalMethod::Keep, ..self.change_to(&picture) };
        self.covered += usize::from(self.pictures_a_frame);
        self.encoder.write_frame(&frame).map_err(io::Error::other)
    }

    /// The frame that turns what is shown into this picture.
    fn change_to(&mut self, picture: &RgbImage) -> gif::Frame<'static> {
        let is_first = self.covered == 0;
        let (wanted, _) = picture.as_chunks();
        let (shown, _) = self.shown.as_chunks_mut();
        let will_do = |color: Color, wanted: Color| !is_first && is_near(color, wanted);
        let changed = wanted.iter().zip(&*shown).filter(|&(&wanted, &shown)| !will_do(shown, wanted));
        let samples: Vec<u8> = changed.flat_map(|(&color, _)| opaque(color)).collect();
        let quantizer = NeuQuant::new(HASTE, if is_first { FIRST_COLORS } else { COLORS }, &samples);
        let palette = quantizer.color_map_rgb();
        let (colors, _) = palette.as_chunks::<3>();

        let mut indices = Vec::with_capacity(wanted.len());
        let mut last = None;
        for (&wanted, shown) in wanted.iter().zip(shown) {
            let choose = || {
                let neighbours = last.filter(|&index: &usize| will_do(colors[index], wanted));
                neighbours.unwrap_or_else(|| quantizer.index_of(&opaque(wanted)))
            };
            let is_better = |&index: &usize| is_first || error(colors[index], wanted) < error(*shown, wanted);
            last = (!will_do(*shown, wanted)).then(choose).filter(is_better);
            *shown = last.map_or(*shown, |index| colors[index]);
            indices.push(last.unwrap_or(colors.len()) as u8);
        }
        let clear = Some(colors.len() as u8);
        let palette = [palette, vec![0; 3]].concat();
        gif::Frame::from_palette_pixels(picture.width() as u16, picture.height() as u16, indices, palette, clear)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

fn is_near(color: Color, wanted: Color) -> bool {
    let [red, green, blue] = wanted.map(u32::from);
    let brightness = (red + 2 * green + blue) / 4;
    u32::from(error(color, wanted)) <= brightness / BRIGHTNESS_A_LEVEL
}

/// In levels of 255.
fn error(color: Color, wanted: Color) -> u8 {
    (0..3).map(|channel| color[channel].abs_diff(wanted[channel])).max().unwrap_or(0)
}

fn opaque([red, green, blue]: Color) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}

#[cfg(test)]
#[path = "../../../tests/unit/gif.rs"]
mod tests;

//! Unit tests of `src/app/export/gif.rs`.

use super::*;
use image::Rgb;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

fn film(pictures: &[RgbImage]) -> Vec<gif::Frame<'static>> {
    let mut gif = Gif::sized_for(&pictures[0]).unwrap();
    for picture in pictures {
        gif.add(picture).unwrap();
    }
    let bytes = gif.finish().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn fine_stripes_are_scaled_down_to_their_mean_and_a_still_frame_is_clear() {
    let stripes = RgbImage::from_fn(1600, 60, |column, _| Rgb([200 * (column % 2) as u8; 3]));
    let frames = film(&[stripes.clone(), stripes]);
    assert_eq!((frames[0].width, frames[0].height), (800, 30));
    let inner_row = &frames[0].buffer.as_chunks::<4>().0[1..799];
    assert!(inner_row.iter().all(|pixel| pixel[0].abs_diff(100) <= 2), "{inner_row:?}");
    assert!(frames[1].buffer.chunks(4).all(|pixel| pixel[3] == 0));
}

#[test]
fn a_busy_film_has_fewer_frames_and_lasts_as_long() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let noise: Vec<RgbImage> = (0..20).map(|_| RgbImage::from_fn(400, 300, |_, _| Rgb(random.random()))).collect();
    let frames = film(&noise);
    let hundredths: u16 = frames.iter().map(|frame| frame.delay).sum();
    assert!(frames.len() <= 12 && (80..=84).contains(&hundredths), "{} in {hundredths}", frames.len());
}

//! Unit tests of `src/app/theme.rs`.

use super::*;
use bevy::color::{ColorToComponents, Laba, LinearRgba, Srgba};
use bevy::math::{Mat3, Vec3};
use strum::VariantArray;

/// The rows of a matrix on linear RGB for full colour vision, protanopia, deuteranopia and tritanopia. The last three
/// are the figures of Machado, Oliveira and Fernandes (2009).
const VISIONS: [[[f32; 3]; 3]; 4] = [
    [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
];
/// The splitter, the booster, the multiplier, the refill and the kicker.
const PIECES: [Color32; 5] = [TEXT, ORANGE, PINK, BLUE, GREEN];

/// The least distance in CIELAB among the four visions. About 2 can just be seen.
fn difference(a: Color32, b: Color32) -> f32 {
    let seen = |color: Color32, rows| {
        let linear = LinearRgba::from(Srgba::rgb_u8(color.r(), color.g(), color.b())).to_vec3();
        let shifted = (Mat3::from_cols_array_2d(rows).transpose() * linear).clamp(Vec3::ZERO, Vec3::ONE);
        100.0 * Laba::from(LinearRgba::from_vec3(shifted)).to_vec3()
    };
    VISIONS.iter().map(|rows| seen(a, rows).distance(seen(b, rows))).fold(f32::INFINITY, f32::min)
}

fn assert_apart(colors: &[Color32], least: f32) {
    for (place, &a) in colors.iter().enumerate() {
        for &b in &colors[..place] {
            assert!(difference(a, b) >= least, "{a:?} and {b:?} differ by {}", difference(a, b));
        }
    }
}

#[test]
fn bricks_gems_and_gates_are_distinct_with_every_kind_of_colour_blindness() {
    assert_apart(&PIECES, 20.0);
    for &palette in Palette::VARIANTS {
        let bricks = Colors::of(palette).bricks;
        assert_apart(&bricks, 25.0);
        for brick in bricks {
            PIECES.into_iter().chain([AMBER]).for_each(|piece| assert_apart(&[brick, piece], 15.0));
        }
    }
}

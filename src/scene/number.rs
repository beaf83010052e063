//! Numbers as people write them.

use bevy::math::DVec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// A pair written `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "[f64; 2]")]
pub struct Xy(pub DVec2);

impl TryFrom<Vec<f64>> for Xy {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok(Self(DVec2::new(x, y))),
            _ => Err(format!(
                "expected 2 numbers, found {} (a decimal needs a point, not a comma)",
                numbers.len()
            )),
        }
    }
}

impl From<Xy> for [f64; 2] {
    fn from(pair: Xy) -> Self {
        pair.0.to_array()
    }
}

impl Xy {
    pub(super) fn is_zero(&self) -> bool {
        is_zero(&self.0.x) && is_zero(&self.0.y)
    }
}

/// By bits, so that a negative zero is saved.
pub(super) fn is_zero(number: &f64) -> bool {
    number.to_bits() == 0
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A count, written `10` or `10.0`.
pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(deserializer: D) -> Result<T, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let exact = number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(&number);
    let count = T::try_from(number as u64).ok().filter(|_| exact);
    count.ok_or_else(|| {
        D::Error::custom(format!("expected a whole number from 0 to {}, found {number:?}", u32::MAX))
    })
}

pub(super) fn some_whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    whole(deserializer).map(Some)
}

/// Two corners, written `[[x, y], [x, y]]`.
pub(super) fn corners<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Xy; 2], D::Error> {
    let corners = Vec::<Xy>::deserialize(deserializer)?;
    corners[..]
        .try_into()
        .map_err(|_| D::Error::custom(format!("expected 2 corners, found {}", corners.len())))
}

pub(super) fn some_corners<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[Xy; 2]>, D::Error> {
    corners(deserializer).map(Some)
}

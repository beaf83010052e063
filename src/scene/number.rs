//! Numbers as people write them.

use bevy::math::DVec2;
use serde::de::value::{F64Deserializer, SeqAccessDeserializer};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A pair written `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "[f64; 2]")]
pub struct Xy(pub DVec2);

/// This is not derived, because an array would accept a third number, and a later check could not name the line.
impl<'de> Deserialize<'de> for Xy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Pair;

        impl<'de> Visitor<'de> for Pair {
            type Value = Xy;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("2 numbers in square brackets")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Xy, A::Error> {
                match Vec::deserialize(SeqAccessDeserializer::new(list))?[..] {
                    [x, y] => Ok(Xy(DVec2::new(x, y))),
                    ref numbers => {
                        let hint = if numbers.len() > 2 { " (a decimal needs a point, not a comma)" } else { "" };
                        Err(A::Error::custom(format!("expected 2 numbers, found {}{hint}", numbers.len())))
                    }
                }
            }
        }

        deserializer.deserialize_seq(Pair)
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

/// Compares bits, so that a negative zero is saved.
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
    count.ok_or_else(|| D::Error::custom(format!("expected a whole number from 0 to {}, found {number:?}", u32::MAX)))
}

pub(super) fn some_whole<'de, D: Deserializer<'de>, T: TryFrom<u64>>(deserializer: D) -> Result<Option<T>, D::Error> {
    whole(deserializer).map(Some)
}

/// A number of things, written `10`, or a range of such, written `[8, 12]`. A range includes its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// The fewest.
    pub least: usize,
    /// The most.
    pub most: usize,
}

impl Count {
    /// Whether it allows this many.
    pub fn contains(self, count: usize) -> bool {
        (self.least..=self.most).contains(&count)
    }
}

impl From<usize> for Count {
    fn from(count: usize) -> Self {
        Self { least: count, most: count }
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.least == self.most {
            write!(out, "{}", self.least)
        } else {
            write!(out, "{} to {}", self.least, self.most)
        }
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.least == self.most {
            self.least.serialize(serializer)
        } else {
            [self.least, self.most].serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a whole number, or a range such as [8, 12]")]
        enum Written {
            One(f64),
            Range([f64; 2]),
        }

        let ends = match Written::deserialize(deserializer)? {
            Written::One(count) => [count; 2],
            Written::Range(ends) => ends,
        };
        let [least, most] = ends.map(|end| whole(F64Deserializer::<D::Error>::new(end)));
        let (least, most) = (least?, most?);
        if least > most {
            return Err(D::Error::custom(format!("expected the lower number first, found [{least}, {most}]")));
        }
        Ok(Self { least, most })
    }
}

/// Two corners, written `[[x, y], [x, y]]`.
pub(super) fn corners<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Xy; 2], D::Error> {
    let corners = Vec::<Xy>::deserialize(deserializer)?;
    corners[..].try_into().map_err(|_| D::Error::custom(format!("expected 2 corners, found {}", corners.len())))
}

pub(super) fn some_corners<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<[Xy; 2]>, D::Error> {
    corners(deserializer).map(Some)
}

//! Small sets of lanes or balls, stored as one bit for each member.

/// A bit for each of the four lanes of a SIMD vector.
pub type LaneMask = u32;
pub const ALL_FOUR: LaneMask = 0b1111;

/// The places of the bits that are set.
#[inline(always)]
pub fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// A bit for each of up to 64 items that passes a test. It has no branch on that.
#[inline(always)]
pub fn which<T>(items: &[T], test: impl Fn(&T) -> bool) -> u64 {
    items.iter().rev().fold(0, |bits, item| bits << 1 | u64::from(test(item)))
}

/// The lowest `count` bits, for a count from 1 to 64.
#[inline(always)]
pub fn lowest(count: usize) -> u64 {
    u64::MAX >> (u64::BITS as usize - count)
}

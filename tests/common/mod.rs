//! What both test binaries use.

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

#[track_caller]
pub fn assert_near(actual: bevy::math::DVec2, expected: [f64; 2]) {
    assert!(actual.distance(expected.into()) < 1e-9, "expected {expected:?}, actual {actual}");
}

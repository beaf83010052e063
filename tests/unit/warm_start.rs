//! Unit tests of `src/physics/solver/warm_start.rs`.

use super::*;

#[test]
fn loads_follow_their_contacts_through_a_partial_update_and_a_removal() {
    let entry = |a, b, push| (Key::of_pair(a, b), ContactForce { push, ..ContactForce::NONE });
    let mut loads = ForceCache::default();
    loads.replace(|_| true, [entry(0, 1, 1.0), entry(2, 3, 2.0), entry(4, 5, 3.0)].into_iter());
    loads.replace(|ball| ball == 2 || ball == 3, [entry(3, 2, 7.0)].into_iter());
    loads.renumber(&[None, Some(0), Some(1), Some(2), Some(3), Some(4)]);
    let mut load_of = loads.reader(Key::default());
    assert_eq!([[0, 1], [1, 2], [2, 3], [3, 4]].map(|[a, b]| load_of(Key::of_pair(a, b)).push), [0.0, 7.0, 0.0, 3.0]);
}

//! Unit tests of `src/physics/solver/substep/colouring.rs`.

use super::*;

#[test]
fn each_contact_comes_once_and_never_beside_one_that_shares_a_body() {
    // One body touches a hundred, which is more than there are colours, and those make a ring.
    let spokes = (1..=100).map(|body| [0, body]);
    let contacts = spokes.chain((1..=100).map(|body| [body, body % 100 + 1]));
    let edges: Vec<Edge> = (0..).zip(contacts).map(|(pair, bodies)| Edge { pair, bodies }).collect();
    let mut colouring = Colouring::default();
    colouring.colour(&edges, 101);
    let mut fours = colouring.fours();
    let mut seen = Vec::new();
    for size in colouring.sizes() {
        let colour: Vec<&Edge> = fours.by_ref().take(size).flatten().filter(|edge| edge.pair != u32::MAX).collect();
        let mut bodies: Vec<u32> = colour.iter().flat_map(|edge| edge.bodies).collect();
        bodies.sort_unstable();
        assert!(bodies.windows(2).all(|two| two[0] != two[1]), "{colour:?}");
        seen.extend(colour.iter().map(|edge| edge.pair));
    }
    seen.sort_unstable();
    assert!(seen.into_iter().eq(0..200));
}

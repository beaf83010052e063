//! Graph colouring: no two contacts of a colour share a ball, so any four of them can be solved side by side.

pub const LANES: usize = 4;
/// A ball with more contacts than this has the rest solved one at a time.
const COLOURS: usize = u32::BITS as usize;

/// A contact between two bodies.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Its place in [`Contacts::pairs`](crate::physics::solver::contact::Contacts::pairs).
    pub pair: u32,
    pub bodies: [u32; 2],
}

#[derive(Clone, Default)]
pub struct Colouring {
    /// The contacts of each colour, in whole fours. The last list is of those that found none.
    colours: Vec<Vec<Edge>>,
    /// For each body, a bit for each colour that it has.
    taken: Vec<u32>,
}

impl Colouring {
    /// Gives each contact the first colour that both its bodies have free. `spare` is one more than the last body.
    /// A lane that has no contact joins that to itself, and names no pair.
    #[inline(never)]
    pub fn colour(&mut self, edges: &[Edge], spare: u32) {
        self.colours.resize_with(COLOURS + 1, Vec::new);
        self.colours.iter_mut().for_each(Vec::clear);
        self.taken.clear();
        self.taken.resize(spare as usize, 0);
        let unused = Edge { pair: u32::MAX, bodies: [spare; 2] };
        let (colours, taken) = (&mut self.colours[..=COLOURS], &mut self.taken[..]);
        for &edge in edges {
            let [a, b] = edge.bodies.map(|body| body as usize);
            let free = !(taken[a] | taken[b]);
            if free == 0 {
                colours[COLOURS].extend([edge, unused, unused, unused]);
                continue;
            }
            let lowest = free & free.wrapping_neg();
            taken[a] |= lowest;
            taken[b] |= lowest;
            colours[free.trailing_zeros() as usize].push(edge);
        }
        for colour in colours {
            colour.resize(colour.len().next_multiple_of(LANES), unused);
        }
    }

    /// How many fours each colour has. A contact that found no colour is one of its own.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        let coloured = self.colours[..COLOURS].iter().map(|edges| edges.len() / LANES);
        coloured.take_while(|&size| size > 0).chain(std::iter::repeat_n(1, self.colours[COLOURS].len() / LANES))
    }

    /// The contacts in fours that share no body, colour by colour.
    #[inline(always)]
    pub fn fours(&self) -> impl Iterator<Item = &[Edge; LANES]> {
        self.colours.iter().flat_map(|edges| edges.as_chunks().0)
    }
}

#[cfg(test)]
#[path = "../../../../tests/unit/colouring.rs"]
mod tests;

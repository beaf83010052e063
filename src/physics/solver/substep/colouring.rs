//! Graph colouring: no two contacts of a colour share a ball, so any four of them can be solved side by side.

pub const LANES: usize = 4;
/// A ball with more contacts than this has the rest solved one at a time.
const COLOURS: usize = u32::BITS as usize;

/// A number for each of four contacts.
pub type Lanes = [u32; LANES];

#[derive(Clone, Default)]
pub struct Colouring {
    /// The contacts of each colour. The last list is of those that found none.
    colours: Vec<Vec<u32>>,
    /// For each body, a bit for each colour that it has.
    taken: Vec<u32>,
}

impl Colouring {
    /// Gives each contact, which is a number and two of this many bodies, the first colour that both have free.
    #[inline(always)]
    pub fn colour(&mut self, bodies: usize, contacts: impl Iterator<Item = (u32, [u32; 2])>) {
        self.colours.resize_with(COLOURS + 1, Vec::new);
        self.colours.iter_mut().for_each(Vec::clear);
        self.taken.clear();
        self.taken.resize(bodies, 0);
        let (colours, taken) = (&mut self.colours[..=COLOURS], &mut self.taken[..]);
        for (number, [a, b]) in contacts {
            let colour = (taken[a as usize] | taken[b as usize]).trailing_ones();
            let bit = 1_u32.checked_shl(colour).unwrap_or(0);
            taken[a as usize] |= bit;
            taken[b as usize] |= bit;
            colours[colour as usize].push(number);
        }
    }

    /// How many fours each colour has. A contact that found no colour is one of its own.
    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        let coloured = self.colours[..COLOURS].iter().map(|numbers| numbers.len().div_ceil(LANES));
        coloured.take_while(|&size| size > 0).chain(std::iter::repeat_n(1, self.colours[COLOURS].len()))
    }

    /// Visits the contacts in fours that share no body. A lane that has none holds `unused`.
    #[inline(always)]
    pub fn for_each_four(&self, unused: u32, mut visit: impl FnMut(Lanes)) {
        for (colour, numbers) in self.colours.iter().enumerate() {
            for some in numbers.chunks(if colour < COLOURS { LANES } else { 1 }) {
                visit(std::array::from_fn(|lane| some.get(lane).copied().unwrap_or(unused)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_contact_comes_once_and_never_beside_one_that_shares_a_body() {
        // One body touches a hundred, which is more than there are colours, and those make a ring.
        let spokes = (1..=100).map(|body| [0, body]);
        let contacts: Vec<[u32; 2]> = spokes.chain((1..=100).map(|body| [body, body % 100 + 1])).collect();
        let mut colouring = Colouring::default();
        colouring.colour(101, (0..).zip(contacts.iter().copied()));
        let mut seen = Vec::new();
        colouring.for_each_four(u32::MAX, |four| {
            let numbers = four.into_iter().filter(|&number| number != u32::MAX);
            let mut bodies: Vec<u32> = numbers.clone().flat_map(|number| contacts[number as usize]).collect();
            bodies.sort_unstable();
            assert!(bodies.windows(2).all(|two| two[0] != two[1]), "{four:?}");
            seen.extend(numbers);
        });
        seen.sort_unstable();
        assert!(seen.into_iter().eq(0..200));
    }
}

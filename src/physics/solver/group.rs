//! Islands that take the same substeps, and so are solved side by side. That changes no island's result.

use super::contact::Contacts;
use super::island::Islands;

/// Visits to a pair, and to a wall, that make one unit of work.
const PAIRS_A_UNIT: usize = 8;
const WALLS_A_UNIT: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Schedule {
    pub substeps: u32,
    /// In each of those.
    pub passes: u32,
    /// Before the first, to stop the balls that are running into each other.
    pub impact_passes: u32,
}

#[derive(Clone, Default)]
pub struct Group {
    pub schedule: Schedule,
    pub balls: Vec<u32>,
    /// Places in [`Contacts`].
    pub pairs: Vec<u32>,
    pub on_walls: Vec<u32>,
}

impl Group {
    pub fn work_of_a_pass(&self) -> u64 {
        (1 + self.pairs.len() / PAIRS_A_UNIT + self.on_walls.len() / WALLS_A_UNIT) as u64
    }
}

#[derive(Clone, Default)]
pub struct Groups {
    /// Those past `len` are kept only for their room.
    all: Vec<Group>,
    len: usize,
    /// For each ball, the number of its group, or else one that no group has.
    numbers: Vec<u16>,
}

impl Groups {
    pub fn get(&self, number: usize) -> Option<&Group> {
        self.all[..self.len].get(number)
    }

    /// Gives each island that is solved its schedule, and puts its balls and contacts in the group for that.
    #[inline(never)]
    pub fn form(&mut self, balls: usize, islands: &mut Islands, contacts: &Contacts) {
        self.len = 0;
        for island in islands.all.iter_mut().filter(|island| island.is_solved) {
            let schedule = island.schedule();
            island.set_units(schedule);
            island.group = Some(self.number_for(schedule));
        }
        self.numbers.clear();
        self.numbers.resize(balls, u16::MAX);
        let (groups, numbers) = (&mut self.all[..self.len], &mut self.numbers[..]);
        islands.for_each(|ball, island| {
            if let Some(group) = island.group {
                numbers[ball] = group;
                groups[usize::from(group)].balls.push(ball as u32);
            }
        });
        for (place, pair) in (0..).zip(&contacts.pairs) {
            if let Some(group) = groups.get_mut(usize::from(numbers[pair.ball as usize])) {
                group.pairs.push(place);
            }
        }
        for (place, contact) in (0..).zip(&contacts.on_walls).filter(|(_, contact)| contact.is_slow) {
            if let Some(group) = groups.get_mut(usize::from(numbers[contact.ball as usize])) {
                group.on_walls.push(place);
            }
        }
    }

    #[inline(always)]
    pub fn has(&self, ball: u32) -> bool {
        self.numbers[ball as usize] != u16::MAX
    }

    /// The number of the group with this schedule, which may be a new one.
    fn number_for(&mut self, schedule: Schedule) -> u16 {
        if let Some(number) = self.all[..self.len].iter().position(|group| group.schedule == schedule) {
            return number as u16;
        }
        self.len += 1;
        self.all.resize_with(self.all.len().max(self.len), Group::default);
        let group = &mut self.all[self.len - 1];
        group.schedule = schedule;
        group.balls.clear();
        group.pairs.clear();
        group.on_walls.clear();
        (self.len - 1) as u16
    }
}

//! Groups of islands that take the same number of substeps, and so can be solved side by side in SIMD lanes. Grouping
//! changes no island's result.

use super::contact::Contacts;
use super::island::Islands;
use super::substep::Edge;

/// Visits to a pair, and to a wall, that make one unit of work.
const PAIRS_A_UNIT: usize = 8;
const WALLS_A_UNIT: usize = 4;

/// How much work an island gets in one step.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Schedule {
    pub substeps: u32,
    /// The passes over the contacts in each substep, which other engines call iterations.
    pub passes: u32,
    /// Rigid passes before the first substep, to stop balls that are running into each other.
    pub impact_passes: u32,
}

/// A body's contact with a wall.
#[derive(Clone, Copy)]
pub struct OnWall {
    /// Its place in [`Contacts::on_walls`].
    pub contact: u32,
    pub body: u32,
}

/// Where a ball is solved.
#[derive(Clone, Copy)]
struct Slot {
    group: u32,
    body: u32,
}

impl Slot {
    const NONE: Self = Self { group: u32::MAX, body: 0 };
}

#[derive(Clone, Default)]
pub struct Group {
    pub schedule: Schedule,
    /// The index of the ball that each solver body stands for.
    pub balls: Vec<u32>,
    pub pairs: Vec<Edge>,
    /// Its contacts with walls that do not give way, and with those that do.
    pub on_walls: Vec<OnWall>,
    pub on_joints: Vec<OnWall>,
}

impl Group {
    pub fn work_of_a_pass(&self) -> u64 {
        (1 + self.pairs.len() / PAIRS_A_UNIT + self.on_walls.len() / WALLS_A_UNIT + self.on_joints.len()) as u64
    }

    /// The solver body of the ball with this index, if it is in this group.
    pub fn body_of(&self, ball: u32) -> Option<u32> {
        self.balls.binary_search(&ball).ok().map(|body| body as u32)
    }
}

#[derive(Clone, Default)]
pub struct Groups {
    /// The groups. Any past `len` are unused, and are kept only to save allocating them again.
    all: Vec<Group>,
    len: usize,
    /// Where each ball is solved.
    slots: Vec<Slot>,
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
        self.slots.clear();
        self.slots.resize(balls, Slot::NONE);
        let (groups, slots) = (&mut self.all[..self.len], &mut self.slots[..]);
        islands.for_each(|ball, island| {
            if let Some(group) = island.group {
                let balls = &mut groups[group as usize].balls;
                slots[ball] = Slot { group, body: balls.len() as u32 };
                balls.push(ball as u32);
            }
        });
        for (number, pair) in (0..).zip(&contacts.pairs) {
            let [one, other] = [pair.ball, pair.other].map(|ball| slots[ball as usize]);
            if let Some(group) = groups.get_mut(one.group as usize) {
                group.pairs.push(Edge { pair: number, bodies: [one.body, other.body] });
            }
        }
        for (number, contact) in (0..).zip(&contacts.on_walls).filter(|(_, contact)| contact.is_slow) {
            let Slot { group, body } = slots[contact.ball as usize];
            if let Some(group) = groups.get_mut(group as usize) {
                let list = if contact.joint.is_some() { &mut group.on_joints } else { &mut group.on_walls };
                list.push(OnWall { contact: number, body });
            }
        }
    }

    #[inline(always)]
    pub fn has(&self, ball: u32) -> bool {
        self.slots[ball as usize].group != Slot::NONE.group
    }

    /// The number of the group with this schedule, which may be a new one.
    fn number_for(&mut self, schedule: Schedule) -> u32 {
        if let Some(number) = self.all[..self.len].iter().position(|group| group.schedule == schedule) {
            return number as u32;
        }
        self.len += 1;
        self.all.resize_with(self.all.len().max(self.len), Group::default);
        let group = &mut self.all[self.len - 1];
        group.schedule = schedule;
        group.balls.clear();
        group.pairs.clear();
        group.on_walls.clear();
        group.on_joints.clear();
        (self.len - 1) as u32
    }
}

//! All the links, and the *linkages* that they form. A linkage is a set of balls that links tie together.

use super::balls::{Balls, Flags, Motion};
use super::timestep::SolveTime;
use crate::physics::model::{Link, LinkEnd, LinkId, LinkKind};
use crate::physics::tolerance::{MOST_STRETCH, POINT_FALL_SIZE, TAUT};
use bevy::math::{DVec2, FloatExt};
use std::collections::{BTreeMap, BTreeSet};

/// Share of its length by which a link may be winched in a frame. The first is for one that has just stalled, and it
/// doubles in each frame until it reaches the second.
const WINCH_PACE: (f64, f64) = (0.005, 0.25);
/// A stretch is undone within about this many frames, or at the second share of the speed of the link's ends.
const RECOVERY: (f64, f64) = (0.5, 1e-3);
/// Share of its length. A link that has stalled stops the walls that push it, once it is out of its length by this.
const STRAINED: f64 = 1e-4;
/// The least [`LinkState::ease`], and the factor by which it may grow in a frame. Undoing a stretch acts like a spring, and
/// one that stiffened suddenly would give out more energy than it took.
const LEAST_EASE: f64 = 0.1;
const EASE_GROWTH: f64 = 1.01;
/// Frames. See [`LinkState::compliance`].
const STRAIGHT_COMPLIANCE: f64 = 1e-4;
/// Share of its balls' radius. A ball would whirl ever faster on a rope that was winched in to nothing.
const LEAST_LENGTH: f64 = 0.1;

/// A link, with what it remembers from step to step.
#[derive(Clone, Copy, Debug)]
pub struct LinkState {
    pub id: LinkId,
    pub link: Link,
    /// The places of its two ends among its linkage's balls. An anchor comes after the last ball.
    pub ends: [usize; 2],
    /// The length that it had as the frame began. It differs from the link's own while it is being winched.
    length: f64,
    /// How fast it is winched out in this frame, and how fast it was in the last.
    pub rate: f64,
    pub last_rate: f64,
    /// See [`WINCH_PACE`].
    pace: f64,
    /// The force with which it pulls.
    pub tension: f64,
    /// The share of the usual speeds at which it may be shortened. It is small where that would fling its balls, as in a
    /// chain that is nearly straight between two anchors.
    ease: f64,
}

impl LinkState {
    fn new(id: LinkId, link: Link) -> Self {
        Self {
            id,
            link,
            ends: [0; 2],
            length: link.length,
            rate: 0.0,
            last_rate: 0.0,
            pace: WINCH_PACE.1,
            tension: 0.0,
            ease: 1.0,
        }
    }

    /// Its length at these seconds into the frame.
    pub fn length_at(&self, seconds: f64) -> f64 {
        self.length + self.rate * seconds
    }

    /// Whether ends with this offset leave it no slack, at these seconds into the frame.
    pub fn is_taut(&self, offset: DVec2, seconds: f64) -> bool {
        offset.length() >= (1.0 - TAUT) * self.length_at(seconds)
    }

    pub fn is_winched(&self) -> bool {
        self.rate != 0.0 || self.last_rate != 0.0
    }

    /// The speed at which a stretch may be undone, where its ends pass each other at `speed`. That speed is real, so it
    /// must be too small to matter.
    pub fn top_recovery(&self, stretch: f64, speed: f64, frame: f64) -> f64 {
        self.ease * (stretch.abs() / (RECOVERY.0 * frame)).max(RECOVERY.1 * speed)
    }

    /// From 0 for a chain that hangs free, to nearly 1 for one that is straight between two anchors.
    pub fn straightness(&self) -> f64 {
        1.0 - self.ease
    }

    /// Seconds. It gives at this times the acceleration that its tension would cause. A solver has its `own` figure, which
    /// follows the length of its steps. But a straight chain stores much energy in its stretch, and would give out more
    /// than it took if it were stiffer in some steps than in others.
    pub fn compliance(&self, own: f64, frame: f64) -> f64 {
        own.lerp(STRAIGHT_COMPLIANCE * frame, self.straightness())
    }

    /// Takes note that shortening its linkage would move the balls this many times as fast as it does in a hanging chain.
    pub fn note_leverage(&mut self, leverage: f64) {
        self.ease = leverage.recip().min(EASE_GROWTH * self.ease).clamp(LEAST_EASE, 1.0);
    }

    /// How much longer than its own length it is, with its ends at this distance. A rope is never shorter.
    pub fn excess(&self, distance: f64) -> f64 {
        match self.link.kind {
            LinkKind::Rope => (distance - self.link.length).max(0.0),
            LinkKind::Rod => distance - self.link.length,
            LinkKind::Spring { .. } => 0.0,
        }
    }

    /// A rod that has been forced past its length must not push to stay so.
    pub fn only_pulls(&self) -> bool {
        match self.link.kind {
            LinkKind::Rope => true,
            LinkKind::Rod => self.has_stalled() && self.length > self.link.length,
            LinkKind::Spring { .. } => false,
        }
    }

    pub fn is_out_of_length(&self, distance: f64) -> bool {
        self.excess(distance).abs() > STRAINED * distance
    }

    /// Whether it has stalled in the last few frames.
    pub fn has_stalled(&self) -> bool {
        self.pace < WINCH_PACE.1
    }

    /// Its first end as the second sees it, given the positions of its linkage's balls.
    pub fn offset(&self, position: impl Fn(usize) -> DVec2) -> DVec2 {
        let other = if let LinkEnd::Anchor(anchor) = self.link.to { anchor } else { position(self.ends[1]) };
        position(self.ends[0]) - other
    }

    /// If its ends have been put far from its length, it takes their distance as its length, and is winched back from
    /// the next frame on. To pull them back at once would fling them.
    pub fn give_way(&mut self, distance: f64, seconds: f64) {
        let stretch = distance - self.length_at(seconds);
        let error = match self.link.kind {
            LinkKind::Spring { .. } => 0.0,
            _ if self.only_pulls() => stretch,
            _ => stretch.abs(),
        };
        if self.ease * error > MOST_STRETCH * self.length_at(seconds) {
            self.length = distance;
            self.rate = 0.0;
        }
    }

    /// Stops winching, with its ends at this distance, because they cannot follow.
    pub fn stall(&mut self, distance: f64) {
        self.length = distance;
        self.rate = 0.0;
        self.pace = WINCH_PACE.0 / 2.0;
    }

    /// Works out how fast it must be winched in a frame of these seconds.
    fn begin_frame(&mut self, distance: f64, radius: f64, frame: f64) {
        self.last_rate = std::mem::take(&mut self.rate);
        self.pace = (2.0 * self.pace).min(WINCH_PACE.1);
        let wanted = self.link.length.max(LEAST_LENGTH * radius);
        let is_slack = self.tension == 0.0 && distance < (1.0 - MOST_STRETCH) * self.length;
        match self.link.kind {
            LinkKind::Spring { .. } => return self.length = self.link.length,
            LinkKind::Rope if is_slack => self.length = wanted.max(distance),
            LinkKind::Rod if self.only_pulls() && distance < self.length => self.length = wanted.max(distance),
            LinkKind::Rope | LinkKind::Rod => self.give_way(distance, 0.0),
        }
        let most = self.ease * self.pace * self.length.max(wanted);
        self.rate = (wanted - self.length).clamp(-most, most) / frame;
    }

    fn end_frame(&mut self, frame: f64) {
        self.length = self.length_at(frame);
        if (self.length - self.link.length).abs() < f64::EPSILON.sqrt() * self.length {
            self.length = self.link.length;
        }
    }
}

/// What moves a linkage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LinkageState {
    /// Nothing has been planned for it yet, or it sleeps.
    #[default]
    Unplanned,
    /// Its balls fly, under the [pulls](Links::pull) of their links, until these seconds into the interval.
    Flying(f64),
    /// A ball of it has come to lean on something. Its links do nothing until the contact solver has taken it on.
    Waiting,
    /// The contact solver has given its balls their paths.
    Constrained,
}

#[derive(Clone, Debug, Default)]
pub struct Linkage {
    /// The indices of its balls. Both these and the links are in the order of a breadth-first search, so links that share
    /// a ball stand near each other.
    pub balls: Vec<usize>,
    pub links: Vec<LinkState>,
    pub state: LinkageState,
}

impl Linkage {
    pub fn is_anchored(&self) -> bool {
        self.links.iter().any(|link| matches!(link.link.to, LinkEnd::Anchor(_)))
    }

    /// A length that stands for the size of a link's balls, even if they are points.
    pub fn size_at(&self, link: &LinkState, balls: &Balls) -> f64 {
        let radii = link.ends.iter().filter_map(|&end| Some(balls.bodies[*self.balls.get(end)?].radius));
        radii.filter(|&radius| radius > 0.0).reduce(f64::min).unwrap_or(POINT_FALL_SIZE * link.length)
    }
}

/// Where a linked ball is to be found, and the acceleration that its links give it.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    linkage: usize,
    place: usize,
    pull: DVec2,
}

#[derive(Clone, Debug, Default)]
pub struct Links {
    /// Every link, and its linkage and its place there, unless it has yet to be put in one.
    all: BTreeMap<LinkId, (Link, Option<[usize; 2]>)>,
    next_id: LinkId,
    pub linkages: Vec<Linkage>,
    /// For each ball, up to the last that has a link.
    members: Vec<Member>,
    /// The indices of the two balls of each rod, the lower first.
    rods: BTreeSet<[usize; 2]>,
    /// Whether the linkages must be found again.
    is_stale: bool,
}

impl Links {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, id: LinkId) -> Option<&Link> {
        self.all.get(&id).map(|(link, _)| link)
    }

    pub fn iter(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.all.iter().map(|(&id, (link, _))| (id, link))
    }

    pub fn state(&self, id: LinkId) -> Option<&LinkState> {
        self.all.get(&id)?.1.map(|[linkage, place]| &self.linkages[linkage].links[place])
    }

    /// The number of a linked ball's linkage, and the ball's place in that.
    pub fn place_of(&self, ball: usize) -> (usize, usize) {
        (self.members[ball].linkage, self.members[ball].place)
    }

    /// Whether a linked ball's linkage is waiting for the contact solver.
    pub fn is_waiting(&self, ball: usize) -> bool {
        self.linkages[self.members[ball].linkage].state == LinkageState::Waiting
    }

    /// The acceleration that a linked ball's links give it in their present step.
    pub fn pull(&self, ball: usize) -> DVec2 {
        self.members[ball].pull
    }

    pub fn set_pull(&mut self, ball: usize, pull: DVec2) {
        self.members[ball].pull = pull;
    }

    #[cold]
    pub fn has_rod(&self, a: usize, b: usize) -> bool {
        self.rods.contains(&[a.min(b), a.max(b)])
    }

    pub fn end_frame(&mut self, frame: f64) {
        for linkage in &mut self.linkages {
            linkage.links.iter_mut().for_each(|link| link.end_frame(frame));
            if linkage.state != LinkageState::Waiting {
                linkage.state = LinkageState::Unplanned;
            }
        }
    }

    pub fn size(&self) -> usize {
        self.all.len() * (size_of::<Link>() + size_of::<LinkState>()) + size_of_val(&self.members[..])
    }
}

impl Balls {
    /// The mass of all the balls in this one's linkage.
    pub fn linked_mass(&self, ball: usize) -> f64 {
        let (number, _) = self.links.place_of(ball);
        self.links.linkages[number].balls.iter().map(|&ball| self.details[ball].mass).sum()
    }

    /// Adds a link, unless one of its balls is missing, or it would tie a ball to itself.
    pub fn add_link(&mut self, link: Link) -> LinkId {
        let id = self.links.next_id;

        self.put_link(id, link);
        id
    }

    pub fn set_link(&mut self, id: LinkId, link: Link) {
        let Some((old, place)) = self.links.all.get(&id).copied().filter(|(old, _)| *old != link) else { return };
        let are_both_anchored = matches!((old.to, link.to), (LinkEnd::Anchor(_), LinkEnd::Anchor(_)));
        let is_same_kind = std::mem::discriminant(&old.kind) == std::mem::discriminant(&link.kind);
        let ties_the_same = is_same_kind && old.ball == link.ball && (old.to == link.to || are_both_anchored);
        if let Some([linkage, at]) = place.filter(|_| ties_the_same) {
            self.links.all.insert(id, (link, place));
            self.links.linkages[linkage].links[at].link = link;
            self.wake_ends(&link);
        } else {
            self.remove_link(id);
            self.put_link(id, link);
        }
    }

    /// Adds a link that is to have this id.
    pub fn put_link(&mut self, id: LinkId, link: Link) {
        self.links.next_id = self.links.next_id.max(LinkId(id.0 + 1));
        if self.has_ends(&link) && link.to != LinkEnd::Ball(link.ball) {
            self.links.all.insert(id, (link, None));
            self.links.is_stale = true;
            self.wake_ends(&link);
        }
    }

    pub fn remove_link(&mut self, id: LinkId) {
        if let Some((link, _)) = self.links.all.remove(&id) {
            self.links.is_stale = true;
            self.wake_ends(&link);
        }
    }

    /// Removes the links of the balls that have just been removed.
    pub(super) fn remove_loose_links(&mut self) {
        let loose: Vec<_> = self.links.iter().filter(|(_, link)| !self.has_ends(link)).map(|(id, _)| id).collect();
        loose.into_iter().for_each(|id| self.remove_link(id));
        self.links.is_stale |= !self.links.is_empty();
    }

    fn has_ends(&self, link: &Link) -> bool {
        link.balls().all(|id| self.index_of(id).is_some())
    }

    fn wake_ends(&mut self, link: &Link) {
        for id in link.balls() {
            if let Some(ball) = self.index_of(id) {
                self.disturb(ball);
                self.ask_for_solver(ball, SolveTime::FRAME_END);
            }
        }
    }

    /// Takes in the edits to links, and sets their winches for a frame of these seconds.
    pub fn start_links(&mut self, frame: f64) {
        if std::mem::take(&mut self.links.is_stale) {
            self.find_linkages();
        }
        for Linkage { balls, links, .. } in &mut self.links.linkages {
            for link in links {
                let distance = link.offset(|end| self.bodies[balls[end]].position).length();
                let radii = link.ends.map(|end| balls.get(end).map_or(0.0, |&ball| self.bodies[ball].radius));
                link.begin_frame(distance, radii[0].max(radii[1]), frame);
            }
        }
    }

    /// The solver must take on all of a linkage or none of it, so each ball is made due as soon as any is.
    pub fn make_linkages_due_together(&mut self) {
        for linkage in 0..self.links.linkages.len() {
            let balls = std::mem::take(&mut self.links.linkages[linkage].balls);
            let due = balls.iter().map(|&ball| self.details[ball].due).min().unwrap_or_default();
            for &ball in balls.iter().filter(|_| due != SolveTime::NEVER) {
                self.disturb(ball);
                self.ask_for_solver(ball, due);
            }
            self.links.linkages[linkage].balls = balls;
        }
    }

    pub fn is_linkage_asleep(&self, linkage: usize) -> bool {
        self.links.linkages[linkage].balls.iter().all(|&ball| self.bodies[ball].motion == Motion::Asleep)
    }

    fn find_linkages(&mut self) {
        let old = std::mem::take(&mut self.links.linkages);
        let mut links_at: BTreeMap<usize, Vec<LinkState>> = BTreeMap::new();
        for (&id, (link, place)) in &mut self.links.all {
            let state = place.take().map_or(LinkState::new(id, *link), |[linkage, at]| old[linkage].links[at]);
            for ball in link.balls().filter_map(|id| self.ids.index_of(id)) {
                links_at.entry(ball).or_default().push(state);
            }
        }
        for body in &mut self.bodies {
            body.flags.remove(Flags::LINKED);
        }
        self.links.rods.clear();
        self.links.members.clear();
        self.links.members.resize(links_at.last_key_value().map_or(0, |(&last, _)| last + 1), Member::default());
        for &first in links_at.keys() {
            if !self.bodies[first].is_linked() {
                self.gather_linkage(first, &links_at);
            }
        }
    }

    /// Adds the linkage that this ball is part of.
    fn gather_linkage(&mut self, first: usize, links_at: &BTreeMap<usize, Vec<LinkState>>) {
        const ANCHOR: usize = usize::MAX;
        let number = self.links.linkages.len();
        let mut linkage = Linkage::default();
        let mut place_of = |ball: usize, balls: &mut Vec<usize>| {
            if !self.bodies[ball].is_linked() {
                self.bodies[ball].flags.insert(Flags::LINKED);
                self.links.members[ball] = Member { linkage: number, place: balls.len(), pull: DVec2::ZERO };
                balls.push(ball);
            }
            self.links.members[ball].place
        };
        place_of(first, &mut linkage.balls);
        let mut next = 0;
        while let Some(ball) = linkage.balls.get(next) {
            for state in &links_at[ball] {
                let Some((_, place @ None)) = self.links.all.get_mut(&state.id) else { continue };
                *place = Some([number, linkage.links.len()]);
                let mut ends = [ANCHOR; 2];
                for (end, ball) in state.link.balls().filter_map(|id| self.ids.index_of(id)).enumerate() {
                    ends[end] = place_of(ball, &mut linkage.balls);
                }
                linkage.links.push(LinkState { ends, ..*state });
            }
            next += 1;
        }
        for link in &mut linkage.links {
            if link.ends[1] == ANCHOR {
                link.ends[1] = linkage.balls.len();
            } else if link.link.kind == LinkKind::Rod {
                let [a, b] = link.ends.map(|end| linkage.balls[end]);
                self.links.rods.insert([a.min(b), a.max(b)]);
            }
        }
        self.links.linkages.push(linkage);
    }
}

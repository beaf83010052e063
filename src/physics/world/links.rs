//! Reading and editing the links.

use super::World;
use crate::physics::model::{Link, LinkEnd, LinkId, LinkKind};
use bevy::math::DVec2;

impl World {
    /// The link with this id, unless it has been removed.
    pub fn link(&self, id: impl Into<LinkId>) -> Option<&Link> {
        self.balls.links.get(id.into())
    }

    /// Every link, with its id.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> {
        self.balls.links.iter()
    }

    /// Where a link's two ends are, unless one of its balls is missing.
    pub fn ends_of(&self, link: &Link) -> Option<[DVec2; 2]> {
        let other = match link.to {
            LinkEnd::Ball(other) => self.get_ball(other)?.position,
            LinkEnd::Anchor(anchor) => anchor,
        };
        Some([self.get_ball(link.ball)?.position, other])
    }

    /// The force with which a link pulled at the end of the last frame. It is negative if the link pushed, and it leaves
    /// out the jerk of a hit or a snap.
    pub fn tension(&self, id: impl Into<LinkId>) -> f64 {
        self.balls.links.state(id.into()).map_or(0.0, |state| state.tension)
    }

    /// The energy that is stored in the springs of links and of joints.
    pub fn spring_energy(&self) -> f64 {
        let of_links = self.links().filter_map(|(_, link)| {
            let LinkKind::Spring { stiffness, .. } = link.kind else { return None };
            let [one, other] = self.ends_of(link)?;
            Some((stiffness, one.distance(other) - link.length))
        });
        let of_joints = self.jointed_walls().filter_map(|wall| {
            let (joint, (place, _)) = wall.joint.zip(wall.joint_motion())?;
            Some((joint.stiffness, place - joint.rest))
        });
        of_links.chain(of_joints).map(|(stiffness, stretch)| stiffness * stretch * stretch / 2.0).sum()
    }

    /// Adds a link and returns its id. The link is removed when one of its balls is. So nothing is added if a ball is
    /// missing already, or if both ends are the same ball.
    pub fn add_link(&mut self, link: Link) -> LinkId {
        self.begin_edit();
        self.balls.add_link(link)
    }

    /// Replaces a link. To winch a rope or a rod, change its length a little in each frame.
    pub fn set_link(&mut self, id: impl Into<LinkId>, link: Link) {
        self.begin_edit();
        self.balls.set_link(id.into(), link);
    }

    /// Cuts a link. The other links keep their ids.
    pub fn remove_link(&mut self, id: impl Into<LinkId>) {
        self.begin_edit();
        self.balls.remove_link(id.into());
    }
}

//! What a file's joints and links must satisfy.

use super::validate::{Checked, Fault, MOST_LINKS, each, ensure};
use super::{Barrier, Form, JointKey, LinkKey, LinkTable, Role, Scene};
use crate::physics::limits::{self, require};

/// For each degree or unit. It leaves room for the physics' own stiffness, which is for each radian.
const MOST_STIFFNESS: f64 = *limits::STIFFNESS.end() / 100.0;

impl Scene {
    pub(super) fn check_joint(&self, form: Form, barrier: &Barrier) -> Checked {
        let of_joint = [
            ("limits", barrier.limits.is_some()),
            ("stiffness", barrier.stiffness != 0.0),
            ("rest", barrier.rest != 0.0),
            ("damping", barrier.damping != 0.0),
            ("pull", barrier.pull.is_some()),
        ];
        for (key, is_given) in of_joint {
            ensure(!is_given || barrier.joint.is_some(), key, "needs joint = \"hinge\" or \"slider\"")?;
        }
        ensure(barrier.mass.is_none() || barrier.is_jointed(), "mass", "needs a `joint`, or `fixed_to`")?;
        let is_slider = barrier.joint == Some(JointKey::Slider);
        ensure(barrier.axis.is_none() || is_slider, "axis", "needs joint = \"slider\"")?;
        if !barrier.is_jointed() {
            return Ok(());
        }
        let cause = "does not go with a joint, which leaves the wall to the balls and to gravity";
        ensure(barrier.travel.is_none(), "travel", cause)?;
        ensure(barrier.swing.is_none(), "swing", cause)?;
        ensure(barrier.role != Role::Paddle, "role", cause)?;
        match (barrier.joint, barrier.fixed_to) {
            (Some(joint), None) => check_own_joint(form, barrier, joint),
            (None, Some(carrier)) => self.check_fixed(form, barrier, carrier),
            _ => ensure(false, "fixed_to", "does not go with a `joint`; only one wall of a body has the joint"),
        }
    }

    fn check_fixed(&self, form: Form, barrier: &Barrier, number: usize) -> Checked {
        self.check_wall_number("fixed_to", number)?;
        let cause = "does not go with `fixed_to`; give it to the wall that has the joint";
        ensure(barrier.spin == 0.0, "spin", cause)?;
        ensure(barrier.velocity.is_zero(), "velocity", cause)?;
        let carrier =
            self.numbered_barrier(number).map(|(_, carrier)| carrier).filter(|carrier| carrier.joint.is_some());
        let cause =
            format_args!("wall {number} has no `joint`; walls, pegs and arcs are counted in that order, from 0");
        ensure(carrier.is_some(), "fixed_to", cause)?;
        let can_follow =
            carrier.is_none_or(|carrier| !carrier.turns() || barrier.wall(form).can_turn_about(carrier.middle()));
        ensure(can_follow, "fixed_to", "a smooth wall cannot turn, and an arc can turn only about its own centre")
    }

    pub(super) fn check_links(&self) -> Result<(), Fault> {
        let mut count = 0;
        each("link", &self.links, |table| {
            count += 1;
            ensure(count <= MOST_LINKS, "kind", format_args!("a scene holds at most {MOST_LINKS} links"))?;
            self.check_link(table)
        })
    }

    fn check_link(&self, table: &LinkTable) -> Checked {
        ensure(table.to.is_some() || table.anchor.is_some(), "ball", "needs `to`, another ball, or `anchor`, a point")?;
        ensure(
            table.to.is_none() || table.anchor.is_none(),
            "anchor",
            "does not go with `to`; a link has only two ends",
        )?;
        ensure(table.to != Some(table.ball), "to", "must be another ball")?;
        let count = self.balls.len();
        for (key, ball) in [("ball", table.ball), ("to", table.to.unwrap_or(table.ball))] {
            ensure(
                ball < count,
                key,
                format_args!("there is no [[ball]] {ball}: the scene has {count}, counted from 0"),
            )?;
        }
        let is_spring = table.kind == LinkKey::Spring;
        ensure(is_spring || table.stiffness == 0.0, "stiffness", "needs kind = \"spring\"")?;
        ensure(is_spring || table.damping == 0.0, "damping", "needs kind = \"spring\"")?;
        ensure(!is_spring || table.stiffness != 0.0 || table.damping != 0.0, "kind", "a spring needs `stiffness`")?;
        table.link(&self.balls).map_or(Ok(()), |link| Ok(link.check()?))
    }

    pub(super) fn check_link_number(&self, key: &'static str, link: usize) -> Checked {
        let count = self.links.len();
        ensure(link < count, key, format_args!("there is no link {link}: the scene has {count}, counted from 0"))
    }
}

fn check_own_joint(form: Form, barrier: &Barrier, joint: JointKey) -> Checked {
    if joint == JointKey::Hinge {
        ensure(barrier.velocity.is_zero(), "velocity", "a hinged wall only turns; start it with `spin`")?;
        let is_centred = form != Form::Arc || barrier.pivot.is_none() || barrier.pivot == barrier.center;
        ensure(is_centred, "pivot", "an arc can turn only about its own centre; draw it as a [[wall]] instead")?;
    } else {
        ensure(barrier.spin == 0.0, "spin", "a slider does not turn; start it with `velocity`")?;
        let has_axis = barrier.axis.is_some_and(|axis| limits::AXIS.contains(&axis.0.length()));
        ensure(has_axis, "axis", "a slider needs the direction that it moves in, such as [0, 1]")?;
    }
    let [least, most] = barrier.limits.map_or([0.0; 2], Into::into);
    ensure(least <= most, "limits", "needs the lower number first")?;
    ensure(
        least <= 0.0 && most >= 0.0,
        "limits",
        "are measured from the wall's place in the file, so 0 must lie between them",
    )?;
    require("stiffness", 0.0..=MOST_STIFFNESS, &[barrier.stiffness])?;
    require("rest", limits::COORDINATE, &[barrier.rest])?;
    require("pull", limits::COORDINATE, barrier.pull.as_slice())?;
    ensure(barrier.pull.is_none() || barrier.key.is_some(), "pull", "needs key = \"left\", \"right\" or \"down\"")
}

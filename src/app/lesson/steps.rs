//! The steps: their words, their handles, and what draws each.

use super::sheet::{Knob, Knobs, Sheet};
use super::{lines, radius};
use bevy::math::{DVec2, dvec2};

pub struct LessonStep {
    pub title: &'static str,
    pub text: &'static str,
    /// Where its handles start. The first two are the move's ends, and the next two the wall's.
    pub handles: &'static [DVec2],
    pub controls: &'static [Knob],
    /// The functions whose code it shows.
    pub code: &'static [&'static str],
    pub draw: fn(&Knobs) -> Sheet,
}

pub const STEPS: [LessonStep; 9] = [
    LessonStep {
        title: "Why balls tunnel",
        text: "A simple game moves the ball, then pushes it out of any wall that it overlaps. Once a move is longer than the radius, the centre can end past the wall, and the push is to the far side. Longer than the ball is wide, and nothing need overlap at all. The cure is to test the whole move.",
        handles: &[dvec2(90.0, 220.0), dvec2(370.0, 80.0), dvec2(370.0, 360.0)],
        controls: &[Knob::Speed, Knob::FrameRate],
        code: &["push_out"],
        draw: lines::tunnelling,
    },
    LessonStep {
        title: "A line from a point and a direction",
        text: "Start at a fixed point, the anchor, and go some amount of a direction. That amount is a scalar: a plain number that stretches a vector. Stand the line upright: y = mx + c breaks, because its slope divides by zero, and this form does not.",
        handles: &[dvec2(200.0, 150.0), dvec2(360.0, 240.0)],
        controls: &[Knob::Scalar],
        code: &["point_on"],
        draw: lines::parametric,
    },
    LessonStep {
        title: "The perpendicular dot product",
        text: "A ball at P moves by A, and a wall runs from Q along B. Their lines meet where P + t A = Q + t2 B, for two unknown scalars. With C = Q - P, that is t A = C + t2 B. Now cross(A, B) is the signed area between two vectors, and zero for a vector with itself: cross both sides with B, and t2 drops out. Turn the wall parallel to the move, and the divisor shrinks to nothing.",
        handles: &[dvec2(110.0, 110.0), dvec2(510.0, 170.0), dvec2(290.0, 40.0), dvec2(390.0, 260.0)],
        controls: &[],
        code: &["cross"],
        draw: lines::perpendicular_dot,
    },
    LessonStep {
        title: "t and t2",
        text: "Read the move and the wall as rulers from 0 to 1. t is where the crossing lies on the move, and t2 is where it lies on the wall. Two segments meet only when both are between 0 and 1.",
        handles: &[dvec2(100.0, 150.0), dvec2(480.0, 280.0), dvec2(400.0, 130.0), dvec2(310.0, 420.0)],
        controls: &[Knob::Test],
        code: &["crossing"],
        draw: lines::t_and_t2,
    },
    LessonStep {
        title: "Giving the ball a radius",
        text: "A ball stops before its centre reaches the wall. Move the wall one radius along its normal, the direction square to it, towards the ball, and run the same test on the centre. Moving the ball towards the wall instead gives the same t. The dot product, A·n = A.x n.x + A.y n.y, is how much of A runs along n: below 0, the ball is closing. The code leaves t ≤ 1 to its caller.",
        handles: &[dvec2(70.0, 330.0), dvec2(620.0, 80.0), dvec2(100.0, 120.0), dvec2(600.0, 140.0)],
        controls: &[Knob::Radius, Knob::ShiftBall],
        code: &["hit_side"],
        draw: radius::offset,
    },
    LessonStep {
        title: "End caps",
        text: "An offset wall leaves its ends open, so a ball can clip the tip unseen. A circle of the ball's radius closes each end. With d from the tip to the ball, it touches when d + t A is r long: a quadratic, whose smaller root is the hit. There the normal points from the tip to the centre.",
        handles: &[dvec2(90.0, 330.0), dvec2(560.0, 280.0), dvec2(350.0, 270.0), dvec2(350.0, 60.0)],
        controls: &[Knob::Radius, Knob::Caps],
        code: &["hit_circle"],
        draw: radius::caps,
    },
    LessonStep {
        title: "Reflection, and the rest of the frame",
        text: "At a hit, reverse the part of the move that runs along the normal. Then spend what is left of the frame on the new heading, and test again. One frame can hold any number of hits, and none of its time is lost. The arrow that you drag is a quarter of the move, so that there are several.",
        handles: &[
            dvec2(40.0, 260.0),
            dvec2(180.0, 110.0),
            dvec2(20.0, 130.0),
            dvec2(620.0, 130.0),
            dvec2(20.0, 340.0),
            dvec2(620.0, 310.0),
        ],
        controls: &[Knob::Hit],
        code: &["reflect"],
        draw: radius::reflection,
    },
    LessonStep {
        title: "Ball against ball",
        text: "Now Q and B are a second ball and its move. Watch from that: it stands still, and the first makes the difference of their moves. Shrink the first to a point, and grow the second by as much. What is left is a point against a circle, just like an end cap. At the hit, an impulse j along the normal pushes them equally and oppositely, by just enough to reverse V·n.",
        handles: &[dvec2(80.0, 120.0), dvec2(480.0, 160.0), dvec2(430.0, 310.0), dvec2(390.0, 130.0)],
        controls: &[Knob::Radius],
        code: &["collide"],
        draw: radius::pair,
    },
    LessonStep {
        title: "The whole method",
        text: "Here are the steps together. Each frame finds the earliest hit of all, moves every ball that far, turns those that hit, and goes on with the time that is left. Carom adds gravity, friction, moving walls and a grid to find what is near.",
        handles: &[],
        controls: &[Knob::Copy],
        code: &[],
        draw: |_| {
            Sheet::default().hit("Run it with cargo run --example method. A test holds it to Carom's own results.")
        },
    },
];

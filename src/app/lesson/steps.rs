//! The eight steps: their words, their handles, and what draws each.

use super::sheet::{Knob, Knobs, Sheet};
use super::{lines, radius};
use bevy::math::{DVec2, dvec2};

pub struct LessonStep {
    pub title: &'static str,
    pub text: &'static str,
    /// Where its handles start. The first two are the move's ends, and the next two the wall's.
    pub handles: &'static [DVec2],
    pub controls: &'static [Knob],
    pub draw: fn(&Knobs) -> Sheet,
}

pub const STEPS: [LessonStep; 8] = [
    LessonStep {
        title: "Why balls tunnel",
        text: "A simple game moves the ball, then asks whether it overlaps a wall. If one frame's move is longer than the ball is wide, the ball can be clear of the wall before it and clear after it. The cure is to test the whole move.",
        handles: &[dvec2(90.0, 220.0), dvec2(370.0, 80.0), dvec2(370.0, 360.0)],
        controls: &[Knob::Speed, Knob::FrameRate],
        draw: lines::tunnelling,
    },
    LessonStep {
        title: "A line from a point and a direction",
        text: "Start at a fixed point, the anchor, and go some amount of a direction. That amount is a scalar: a plain number that stretches a vector. Stand the line upright: y = mx + c breaks, because its slope divides by zero, and this form does not.",
        handles: &[dvec2(200.0, 150.0), dvec2(360.0, 240.0)],
        controls: &[Knob::Scalar],
        draw: lines::parametric,
    },
    LessonStep {
        title: "The perpendicular dot product",
        text: "cross(A, B) is the signed area between two vectors, so a vector crossed with itself is zero. The lines meet where t A = C + t2 B; cross both sides with B, and t2 drops out. Turn the wall parallel to the move, and the divisor shrinks to nothing.",
        handles: &[dvec2(110.0, 110.0), dvec2(510.0, 170.0), dvec2(290.0, 40.0), dvec2(390.0, 260.0)],
        controls: &[],
        draw: lines::perpendicular_dot,
    },
    LessonStep {
        title: "t and t2",
        text: "Read the move and the wall as rulers from 0 to 1. t is where the crossing lies on the move, and t2 is where it lies on the wall. Two segments meet only when both are between 0 and 1.",
        handles: &[dvec2(100.0, 150.0), dvec2(480.0, 280.0), dvec2(400.0, 130.0), dvec2(310.0, 420.0)],
        controls: &[Knob::Test],
        draw: lines::t_and_t2,
    },
    LessonStep {
        title: "Giving the ball a radius",
        text: "A ball stops before its centre reaches the wall. Move the wall one radius along its normal, the direction square to it, towards the ball, and run the same test on the centre. Moving the ball towards the wall instead gives the same t.",
        handles: &[dvec2(70.0, 330.0), dvec2(620.0, 80.0), dvec2(100.0, 120.0), dvec2(600.0, 140.0)],
        controls: &[Knob::Radius, Knob::ShiftBall],
        draw: radius::offset,
    },
    LessonStep {
        title: "End caps",
        text: "An offset wall leaves its ends open, so a ball can clip the tip unseen. A circle of the ball's radius closes each end. On that cap the normal points from the tip to the centre, so it swings round as you drag.",
        handles: &[dvec2(90.0, 330.0), dvec2(560.0, 280.0), dvec2(350.0, 270.0), dvec2(350.0, 60.0)],
        controls: &[Knob::Radius, Knob::Caps],
        draw: radius::caps,
    },
    LessonStep {
        title: "Reflection, and the rest of the frame",
        text: "At a hit, reverse the part of the move that runs along the normal. Then spend what is left of the frame on the new heading, and test again. One frame can hold any number of hits, and none of its time is lost.",
        handles: &[
            dvec2(40.0, 260.0),
            dvec2(180.0, 110.0),
            dvec2(20.0, 130.0),
            dvec2(620.0, 130.0),
            dvec2(20.0, 340.0),
            dvec2(620.0, 310.0),
        ],
        controls: &[Knob::Hit],
        draw: radius::reflection,
    },
    LessonStep {
        title: "Ball against ball",
        text: "Watch from the second ball: it stands still, and the first makes the difference of their moves. Shrink the first to a point, and grow the second by as much. What is left is a point against a circle, just like an end cap.",
        handles: &[dvec2(80.0, 120.0), dvec2(480.0, 160.0), dvec2(430.0, 310.0), dvec2(390.0, 130.0)],
        controls: &[Knob::Radius],
        draw: radius::pair,
    },
];

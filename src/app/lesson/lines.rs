//! The first four steps: tunnelling, and where two lines cross.

use super::sheet::{ALARM, BETWEEN, Figure, Knobs, MOVE, Sheet, Test, WALL, num, xy};
use crate::app::theme::{MUTED, TEXT};
use crate::physics::geometry::{Line, Meeting, When, cross, line_line, segment_line, segment_segment, sweep_segment};
use bevy::math::{DVec2, dvec2};

const BALL_RADIUS: f64 = 20.0;
/// The right edge of the picture, and the most frames drawn on the way there.
const FAR_SIDE: f64 = 640.0;
const MOST_FRAMES: u32 = 400;

pub fn tunnelling(knobs: &Knobs) -> Sheet {
    let mut sheet = Sheet::default();
    let wall = knobs.segment(1);
    let stride = knobs.speed / knobs.frame_rate;
    let flight = Line { anchor: knobs.handles[0], direction: DVec2::X * stride };
    let frames = (((FAR_SIDE - flight.anchor.x) / stride).ceil() as u32).clamp(1, MOST_FRAMES);
    let overlaps = |frame: u32| wall.nearest(flight.at(frame.into())).distance < BALL_RADIUS;
    let seen = (0..=frames).find(|&frame| overlaps(frame));
    let touch = sweep_segment(flight, &wall, BALL_RADIUS);
    sheet.mark(Figure::Solid(wall.line), WALL);
    for frame in 0..=seen.unwrap_or(frames) {
        sheet.mark(Figure::Ring(flight.at(frame.into()), BALL_RADIUS), MUTED);
    }
    sheet.row(format!("A = {} / {} = {} units a frame", num(knobs.speed), num(knobs.frame_rate), num(stride)));
    sheet.row(format!("the ball is {} units wide", num(2.0 * BALL_RADIUS)));
    if seen == Some(0) {
        return sheet.miss("The ball starts in the wall, so any test sees it.");
    }
    let Some(touch) = touch else { return sheet.miss("This flight does not meet the wall.") };
    let frame = (touch.t.ceil() - 1.0).max(0.0);
    let step = Line { anchor: flight.at(frame), ..flight };
    for (at, side, name) in
        [(step.anchor, dvec2(-0.6, 1.0), "frame start"), (step.at(1.0), dvec2(0.6, 1.0), "frame end")]
    {
        sheet.mark(Figure::Ball(at, BALL_RADIUS), MOVE);
        sheet.label(at + side * BALL_RADIUS, side, name, MOVE);
    }
    sheet.mark(Figure::Arrow(step), MOVE);
    sheet.label(step.at(0.3) - DVec2::Y * BALL_RADIUS, DVec2::NEG_Y, "A", MOVE);
    sheet.row(format!("the sweep hits in frame {}, at t = {}", frame + 1.0, num(touch.t - frame)));
    match seen {
        Some(frame) => sheet.hit(format!("Caught: frame {frame} happens to end with the ball in the wall.")),
        None => sheet.alarm("Tunnelled! No frame ends with the ball in the wall."),
    }
}

pub fn parametric(knobs: &Knobs) -> Sheet {
    let (mut sheet, line) = (Sheet::default(), knobs.line(0));
    let point = line.at(knobs.scalar);
    let DVec2 { x: run, y: rise } = line.direction;
    sheet.mark(Figure::Endless(line), MUTED);
    sheet.mark(Figure::Arrow(line), MOVE);
    sheet.label(line.anchor, (-line.direction.perp()).normalize_or(DVec2::NEG_Y), "anchor", MOVE);
    sheet.label(line.at(0.6), line.direction.perp(), "direction", MOVE);
    sheet.point(point, (-line.direction.perp()).normalize_or(DVec2::X), format!("scalar {}", num(knobs.scalar)), WALL);
    sheet.row("point = anchor + scalar × direction");
    sheet.row(format!("      = {} + {} × {}", xy(line.anchor), num(knobs.scalar), xy(line.direction)));
    sheet.row(format!("      = {}", xy(point)));
    sheet.row(format!("slope m = {} / {}", num(rise), num(run)));
    match (run, rise) {
        (0.0, 0.0) => sheet.miss("With no direction there is no line: every scalar gives the anchor."),
        (0.0, _) => sheet
            .alarm("Upright: the slope divides by zero, so y = mx + c has no answer. The point above is still right."),
        _ => sheet.hit(format!(
            "Here y = mx + c works too, with m = {} and c = {}.",
            num(rise / run),
            num(line.anchor.y - rise / run * line.anchor.x)
        )),
    }
}

/// The move, the wall, and the vector from one to the other.
fn two_lines(knobs: &Knobs) -> (Sheet, Line, Line, DVec2) {
    let mut sheet = Sheet::default();
    let movement = knobs.line(0);
    let wall = knobs.line(2);
    let between = Line::through(movement.anchor, wall.anchor);
    sheet.mark(Figure::Endless(movement), MOVE);
    sheet.mark(Figure::Endless(wall), WALL);
    sheet.mark(Figure::Arrow(between), BETWEEN);
    sheet.label(between.at(0.5), -between.direction.perp(), "C", BETWEEN);
    sheet.vector(movement, ["P", "A"], MOVE);
    sheet.vector(wall, ["Q", "B"], WALL);
    (sheet, movement, wall, between.direction)
}

fn no_crossing(sheet: Sheet, movement: Line, wall: Line) -> Sheet {
    sheet.alarm(match (movement.direction, wall.direction) {
        (DVec2::ZERO, _) => "The move has no length, so cross(A, B) is 0 and there is no crossing.",
        (_, DVec2::ZERO) => "The wall has no length, so cross(A, B) is 0 and there is no crossing.",
        _ => "Parallel: cross(A, B) is 0, so there is no single crossing.",
    })
}

pub fn perpendicular_dot(knobs: &Knobs) -> Sheet {
    let (mut sheet, movement, wall, c) = two_lines(knobs);
    let (a, b) = (movement.direction, wall.direction);
    sheet.marks.insert(0, (Figure::Area(movement.anchor, a, b), MOVE));
    sheet.label(movement.anchor + a / 2.0 + b * 0.6, DVec2::Y, format!("area {}", num(cross(a, b))), TEXT);
    sheet.row("cross(A, B) = A.x B.y - A.y B.x");
    sheet.row(format!("  = {} × {} - {} × {} = {}", num(a.x), num(b.y), num(a.y), num(b.x), num(cross(a, b))));
    sheet.row("t cross(A, B) = cross(C, B) + t2 × 0");
    sheet.row("t = cross(C, B) / cross(A, B)");
    sheet.row(format!("  = {} / {}", num(cross(c, b)), num(cross(a, b))));
    let Some(crossing) = line_line(movement, wall).crossing() else {
        return no_crossing(sheet, movement, wall);
    };
    sheet.point(crossing.point, dvec2(1.0, -1.0), format!("t = {}", num(crossing.t)), MOVE);
    sheet.hit(format!("One unknown is left, and t = {}.", num(crossing.t)))
}

pub fn t_and_t2(knobs: &Knobs) -> Sheet {
    let (mut sheet, movement, wall, c) = two_lines(knobs);
    let (a, b) = (movement.direction, wall.direction);
    sheet.marks.extend([(Figure::Ruler(movement), MOVE), (Figure::Ruler(wall), WALL)]);
    let meeting = match knobs.test {
        Test::LineLine => line_line(movement, wall),
        Test::SegmentLine => segment_line(movement, wall),
        Test::SegmentSegment => segment_segment(movement, wall),
    };
    let Some(crossing) = meeting.crossing() else {
        sheet.row(format!("t  = cross(C, B) / cross(A, B) = {} / 0", num(cross(c, b))));
        sheet.row(format!("t2 = cross(C, A) / cross(A, B) = {} / 0", num(cross(c, a))));
        return no_crossing(sheet, movement, wall);
    };
    let by_wall = wall.at(crossing.t2);
    let met = matches!(meeting, Meeting::Hit(_));
    sheet.plotted = Some(dvec2(crossing.t, crossing.t2));
    sheet.mark(Figure::Dot(crossing.point), if met { super::sheet::NORMAL } else { ALARM });
    sheet.row(format!("t  = cross(C, B) / cross(A, B) = {}", num(crossing.t)));
    sheet.row(format!("t2 = cross(C, A) / cross(A, B) = {}", num(crossing.t2)));
    sheet.row(format!("P + t A  = {}", xy(crossing.point)));
    sheet.row(format!("Q + t2 B = {}", xy(by_wall)));
    let apart = crossing.point.distance(by_wall);
    sheet.row(if apart == 0.0 {
        "here they agree to the last bit".into()
    } else {
        format!("rounding puts them {apart:.1e} apart")
    });
    let when = match crossing.when() {
        When::Past => "already behind the ball",
        When::ThisFrame => "in this frame",
        When::ToCome => "in a later frame",
    };
    let place = if crossing.on_wall() { "" } else { ", past the wall's end" };
    if met {
        sheet.hit(format!("They meet: the crossing is {when}{place}."))
    } else {
        sheet.miss(format!("No hit: the crossing is {when}{place}."))
    }
}

//! The first four steps: tunnelling, and where two lines cross.

use super::sheet::{ALARM, BETWEEN, Figure, Knobs, MOVE, NORMAL, Sheet, Test, WALL, num, xy};
use crate::app::theme::{MUTED, TEXT};
use crate::physics::geometry::{Line, Meeting, When, cross, line_line, segment_line, segment_segment, sweep_segment};
use crate::physics::{Ball, Method, Settings, Shape, Wall, World};
use bevy::math::{DVec2, dvec2};

const BALL_RADIUS: f64 = 20.0;
/// The right edge of the picture, and the most frames drawn on the way there.
const FAR_SIDE: f64 = 640.0;
const MOST_FRAMES: usize = 400;

/// What the engine's own naive test makes of a flight.
struct NaiveFlight {
    /// Where each frame's move ends, before the test. The first is the start.
    ends: Vec<DVec2>,
    /// Where the last frame's test left the ball.
    left_at: DVec2,
    has_tunnelled: bool,
}

/// It ends with the first frame that meets the wall.
fn fly_naively(flight: Line, wall: Line) -> NaiveFlight {
    let mut world = World::default();
    world.set_settings(Settings { frame_rate: 1.0, method: Method::Naive, ..Settings::default() });
    world.add_wall(Wall::new(Shape::segment(wall.anchor, wall.at(1.0))));
    world.add_ball(Ball::new(flight.anchor, flight.direction, BALL_RADIUS));
    let mut ends = vec![flight.anchor];
    loop {
        let end = world.ball(0).position + flight.direction;
        ends.push(end);
        world.step();
        let (left_at, has_tunnelled) = (world.ball(0).position, !world.tunnels().is_empty());
        if has_tunnelled || left_at != end || end.x >= FAR_SIDE || ends.len() > MOST_FRAMES {
            return NaiveFlight { ends, left_at, has_tunnelled };
        }
    }
}

pub fn tunnelling(knobs: &Knobs) -> Sheet {
    let mut sheet = Sheet::default();
    let wall = knobs.segment(1);
    let stride = knobs.speed / knobs.frame_rate;
    let flight = Line { anchor: knobs.handles[0], direction: DVec2::X * stride };
    sheet.mark(Figure::Solid(wall.line), WALL);
    sheet.row(format!("A = {} / {} = {} units a frame", num(knobs.speed), num(knobs.frame_rate), num(stride)));
    sheet.row(format!(
        "r = {}, so this move {} tunnel",
        num(BALL_RADIUS),
        if stride > BALL_RADIUS { "can" } else { "cannot" }
    ));
    if wall.nearest(flight.anchor).distance < BALL_RADIUS {
        sheet.mark(Figure::Ring(flight.anchor, BALL_RADIUS), MUTED);
        return sheet.miss("The ball starts in the wall, so any test sees it.");
    }
    let NaiveFlight { ends, left_at, has_tunnelled } = fly_naively(flight, wall.line);
    sheet.marks.extend(ends.iter().map(|&end| (Figure::Ring(end, BALL_RADIUS), MUTED)));
    let Some(touch) = sweep_segment(flight, &wall, BALL_RADIUS) else {
        return sheet.miss("This flight does not meet the wall.");
    };
    let swept_frame = touch.t.ceil().max(1.0);
    sheet.row(format!("the sweep hits in frame {swept_frame}, at t = {}", num(touch.t - swept_frame + 1.0)));
    let frame = ends.len() - 1;
    let step = Line::through(ends[frame - 1], ends[frame]);
    let is_pushed = left_at != ends[frame];
    if !is_pushed && !has_tunnelled {
        return sheet.alarm("Missed: the ball clips the wall's tip between two frames.");
    }
    draw_step(&mut sheet, step, is_pushed.then_some(left_at), has_tunnelled);
    match (has_tunnelled, is_pushed) {
        (false, _) => sheet.hit(format!("Caught: frame {frame} ends with the centre short of the wall, so the ball is pushed back.")),
        (true, true) => sheet.alarm(format!(
            "Tunnelled! Frame {frame} ends in the wall, but with the centre past it, so the ball is pushed out on the far side."
        )),
        (true, false) => sheet.alarm("Tunnelled! No frame ends with the ball in the wall."),
    }
}

fn draw_step(sheet: &mut Sheet, step: Line, pushed_to: Option<DVec2>, has_tunnelled: bool) {
    for (at, side, name) in
        [(step.anchor, dvec2(-0.6, 1.0), "frame start"), (step.at(1.0), dvec2(0.6, 1.0), "frame end")]
    {
        sheet.mark(Figure::Ball(at, BALL_RADIUS), MOVE);
        sheet.label(at + side * BALL_RADIUS, side, name, MOVE);
    }
    sheet.mark(Figure::Arrow(step), MOVE);
    sheet.label(step.at(0.3) - DVec2::Y * BALL_RADIUS, DVec2::NEG_Y, "A", MOVE);
    if let Some(at) = pushed_to {
        let color = if has_tunnelled { ALARM } else { NORMAL };
        sheet.mark(Figure::Ring(at, BALL_RADIUS), color);
        sheet.label(at - DVec2::Y * 2.2 * BALL_RADIUS, DVec2::NEG_Y, "pushed to here", color);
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
    sheet.row(format!("C = Q - P = {}", xy(between.direction)));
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
    sheet.mark(Figure::Dot(crossing.point), if met { NORMAL } else { ALARM });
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

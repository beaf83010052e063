//! The last four steps, in which the ball has a size.

use super::sheet::{ALARM, BETWEEN, Figure, Knobs, MOVE, NORMAL, Sheet, WALL, num, xy};
use crate::app::theme::{MUTED, TEXT};
use crate::physics::geometry::{Line, Segment, Touch, line_line, reflect, sweep_circle, sweep_face, sweep_segment};
use crate::physics::{Ball, Settings, Shape, Wall, World};
use bevy::math::{DVec2, dvec2};

/// In units: a drawn normal, the ball between the two walls, and the second of two balls.
const NORMAL_LENGTH: f64 = 70.0;
const SMALL_RADIUS: f64 = 16.0;
const OTHER_RADIUS: f64 = 40.0;
/// The frame's move is this many times the arrow that is dragged, so that it holds several hits.
const MOVE_SCALE: f64 = 4.0;

fn normal(sheet: &mut Sheet, at: DVec2, normal: DVec2) {
    sheet.mark(Figure::Arrow(Line { anchor: at, direction: normal * NORMAL_LENGTH }), NORMAL);
    sheet.label(at + normal * NORMAL_LENGTH, normal, "n", NORMAL);
}

fn ball_and_wall(knobs: &Knobs) -> (Sheet, Line, Segment) {
    let mut sheet = Sheet::default();
    let movement = knobs.line(0);
    let wall = knobs.segment(2);
    sheet.mark(Figure::Solid(wall.line), WALL);
    sheet.mark(Figure::Ring(movement.anchor, knobs.radius), MOVE);
    sheet.vector(movement, ["P", "A"], MOVE);
    (sheet, movement, wall)
}

/// What is said of a ball that is already touching when the frame starts.
fn in_overlap(sheet: Sheet, touch: Option<Touch>) -> Sheet {
    match touch {
        Some(_) => sheet.alarm("It starts in overlap and is closing: that is a hit at t = 0."),
        None => sheet.miss("It starts in overlap but is not closing: no hit, so it can leave."),
    }
}

pub fn offset(knobs: &Knobs) -> Sheet {
    let ((mut sheet, movement, wall), radius) = (ball_and_wall(knobs), knobs.radius);
    let face = wall.offset_towards(movement.anchor, radius);
    let shifted = Line { anchor: movement.anchor - face.normal * radius, ..movement };
    let (shown, name) = if knobs.shift_ball { (shifted, "P - r n") } else { (face.line, "Q + r n") };
    sheet.mark(Figure::Dashed(shown), BETWEEN);
    sheet.label(shown.at(0.1), if knobs.shift_ball { -face.normal } else { face.normal }, name, BETWEEN);
    sheet.label(wall.line.anchor, -wall.line.direction, "Q", WALL);
    normal(&mut sheet, wall.line.at(0.97), face.normal);
    sheet.row("n = ±(-B.y, B.x) / |B|, on the side of P");
    sheet.row(format!("r = {}, n = {}", num(radius), xy(face.normal)));
    if wall.nearest(movement.anchor).distance < radius {
        return in_overlap(sheet, sweep_segment(movement, &wall, radius));
    }
    let tests = [line_line(movement, wall.line), line_line(movement, face.line), line_line(shifted, wall.line)];
    let [Some(bare), Some(stop), Some(rim)] = tests.map(|meeting| meeting.crossing()) else {
        return sheet.miss("Parallel, or without length: the move never crosses the offset wall.");
    };
    sheet.point(bare.point, face.normal * 3.0 + movement.direction.normalize(), "paths cross", MUTED);
    if sweep_face(movement, &wall, radius).is_some() {
        sheet.mark(Figure::Ring(stop.point, radius), TEXT);
        sheet.point(stop.point, face.normal, "centre stops", TEXT);
        sheet.point(rim.point, -face.normal, "rim touches", WALL);
    } else {
        sheet.mark(Figure::Endless(face.line), BETWEEN);
        sheet.point(stop.point, face.normal, format!("t2 = {}", num(stop.t2)), ALARM);
    }
    sheet.row(format!("no radius:         t = {}", num(bare.t)));
    sheet.row(format!("wall at Q + r n:   t = {}", num(stop.t)));
    sheet.row(format!("ball at P - r n:   t = {}", num(rim.t)));
    match sweep_face(movement, &wall, radius) {
        Some(touch) if touch.t <= 1.0 => sheet.hit(format!("A hit at t = {}, either way.", num(touch.t))),
        Some(_) => sheet.miss("The hit comes in a later frame."),
        None if stop.t < 0.0 || bare.t < stop.t => sheet.miss("The ball is moving away from the wall."),
        None => sheet.miss("The crossing is past the wall's end. The next step deals with that."),
    }
}

/// Writes out `|d + t v| = r`, with these names for the move and the radius.
fn quadratic(sheet: &mut Sheet, d: DVec2, (v_name, v): (&str, DVec2), (r_name, r): (&str, f64)) {
    let [a, b, c] = [v.dot(v), 2.0 * d.dot(v), d.dot(d) - r * r];
    let signed = |term: f64| format!("{} {}", if term < 0.0 { '-' } else { '+' }, num(term.abs()));
    sheet.row(format!("({v_name}·{v_name}) t² + 2 (d·{v_name}) t + d·d - {r_name}² = 0"));
    sheet.row(format!("{} t² {} t {} = 0", num(a), signed(b), signed(c)));
}

pub fn caps(knobs: &Knobs) -> Sheet {
    let ((mut sheet, movement, wall), radius) = (ball_and_wall(knobs), knobs.radius);
    let in_frame = |touch: &Touch| touch.t <= 1.0;
    let true_touch = sweep_segment(movement, &wall, radius).filter(in_frame);
    if knobs.caps {
        sheet.mark(Figure::Capsule(wall, radius), BETWEEN);
    } else {
        for side in [radius, -radius] {
            sheet.mark(Figure::Dashed(Line { anchor: wall.line.anchor + wall.normal * side, ..wall.line }), BETWEEN);
        }
    }
    sheet.row(format!("r = {}", num(radius)));
    if wall.nearest(movement.anchor).distance < radius {
        return in_overlap(sheet, true_touch);
    }
    let Some(touch) = true_touch else { return sheet.miss("The ball clears the wall in this frame.") };
    if !knobs.caps && sweep_face(movement, &wall, radius).is_none() {
        let closest =
            Segment::new(movement.anchor, movement.at(1.0)).nearest(movement.at(touch.t) - touch.normal * radius);
        sheet.mark(Figure::Ring(movement.at(closest.t2.unwrap_or(1.0)), radius), ALARM);
        sheet.row("the offset sides report no hit");
        return sheet.alarm(format!(
            "The ball clips the tip by {} units, and nothing notices.",
            num(radius - closest.distance)
        ));
    }
    let center = movement.at(touch.t);
    let after = reflect(movement.direction, touch.normal, 1.0) * (1.0 - touch.t);
    sheet.mark(Figure::Ring(center, radius), TEXT);
    sheet.mark(Figure::Dashed(Line { anchor: center, direction: after }), MOVE);
    normal(&mut sheet, center, touch.normal);
    if let Some(t2) = touch.t2 {
        sheet.row(format!("on the side, at t2 = {}", num(t2)));
    } else {
        let tip = center - touch.normal * radius;
        sheet.row(format!("d = P - tip = {}", xy(movement.anchor - tip)));
        quadratic(&mut sheet, movement.anchor - tip, ("A", movement.direction), ("r", radius));
        sheet.row("n = (d + t A) / r");
    }
    sheet.row(format!("t = {}, n = {}", num(touch.t), xy(touch.normal)));
    sheet.hit(if touch.t2.is_some() { "It hits the flat side." } else { "It hits the cap, and glances off." })
}

/// One real frame of the simulation, shown hit by hit.
pub fn reflection(knobs: &Knobs) -> Sheet {
    let mut sheet = Sheet::default();
    let mut world = World::default();
    let aim = knobs.line(0);
    world.set_settings(Settings { frame_rate: 1.0, ..Settings::default() });
    for wall in [knobs.line(2), knobs.line(4)] {
        world.add_wall(Wall::new(Shape::segment(wall.anchor, wall.at(1.0))));
        sheet.mark(Figure::Solid(wall), WALL);
    }
    world.add_ball(Ball::new(aim.anchor, aim.direction * MOVE_SCALE, SMALL_RADIUS));
    world.step();
    let hits = world.hits();
    let full = aim.direction.length() * MOVE_SCALE;
    let shown = &hits[..knobs.hits.min(hits.len())];
    sheet.hits = hits.len();
    sheet.mark(Figure::Dashed(aim), MUTED);
    sheet.label(aim.at(1.0), aim.direction.perp(), "a quarter of A", MUTED);
    sheet.mark(Figure::Ring(aim.anchor, SMALL_RADIUS), MOVE);
    let mut from = aim.anchor;
    for hit in shown {
        sheet.mark(Figure::Arrow(Line::through(from, hit.position)), MOVE);
        sheet.mark(Figure::Ring(hit.position, SMALL_RADIUS), MUTED);
        from = hit.position;
    }
    sheet.row("A' = A - 2 (A·n) n");
    let (spent, heading) = shown.last().map_or((0.0, aim.direction * MOVE_SCALE), |hit| (hit.t, hit.after));
    if let Some(hit) = shown.last() {
        normal(&mut sheet, hit.position, hit.normal);
        sheet.row(format!("hit {}: t = {}, n = {}", shown.len(), num(hit.t), xy(hit.normal)));
        sheet.row(format!("A = {}, A' = {}", xy(hit.before), xy(hit.after)));
    }
    let rest_is = if shown.len() < hits.len() { "left" } else { "last leg" };
    sheet.row(format!("flown {} + {rest_is} {} = {}", num(spent * full), num((1.0 - spent) * full), num(full)));
    let rest = Line { anchor: from, direction: heading * (1.0 - spent) };
    if shown.len() < hits.len() {
        sheet.mark(Figure::Dashed(rest), MOVE);
        sheet.mark(Figure::Ball(from, SMALL_RADIUS), MOVE);
        return sheet
            .miss(format!("The rest of the move meets a wall too: {} more to come.", hits.len() - shown.len()));
    }
    sheet.mark(Figure::Arrow(Line::through(from, world.ball(0).position)), MOVE);
    sheet.mark(Figure::Ball(world.ball(0).position, SMALL_RADIUS), MOVE);
    if world.report().jams > 0 {
        return sheet.alarm("The gap is too narrow for the ball, so it keeps only its motion along the walls.");
    }
    sheet.hit(format!("The frame is spent, after {} hit{}.", hits.len(), if hits.len() == 1 { "" } else { "s" }))
}

pub fn pair(knobs: &Knobs) -> Sheet {
    let mut sheet = Sheet::default();
    let first = knobs.line(0);
    let second = knobs.line(2);
    let reach = knobs.radius + OTHER_RADIUS;
    let relative = Line { direction: first.direction - second.direction, ..first };
    for (line, radius, names, color) in
        [(first, knobs.radius, ["P", "A"], MOVE), (second, OTHER_RADIUS, ["Q", "B"], WALL)]
    {
        sheet.mark(Figure::Ring(line.anchor, radius), color);
        sheet.vector(line, names, color);
    }
    sheet.mark(Figure::Ring(second.anchor, reach), BETWEEN);
    sheet.label(second.anchor + dvec2(0.0, reach), DVec2::Y, "R", BETWEEN);
    sheet.mark(Figure::Dashed(relative), TEXT);
    sheet.label(relative.at(0.45), -relative.direction.perp(), "V = A - B", TEXT);
    sheet.row(format!("R = {} + {} = {}", num(knobs.radius), num(OTHER_RADIUS), num(reach)));
    sheet.row(format!("V = A - B = {}", xy(relative.direction)));
    sheet.row(format!("d = P - Q = {}", xy(first.anchor - second.anchor)));
    quadratic(&mut sheet, first.anchor - second.anchor, ("V", relative.direction), ("R", reach));
    let touch = sweep_circle(relative, second.anchor, reach);
    if first.anchor.distance(second.anchor) < reach {
        return in_overlap(sheet, touch);
    }
    let Some(touch) = touch else {
        return sheet.miss("The point never reaches the circle, so the balls miss.");
    };
    sheet.row(format!("t = {}, n = {}", num(touch.t), xy(touch.normal)));
    if touch.t > 1.0 {
        return sheet.miss("They meet in a later frame.");
    }
    sheet.marks.splice(
        0..0,
        [(Figure::Ball(first.at(touch.t), knobs.radius), MOVE), (Figure::Ball(second.at(touch.t), OTHER_RADIUS), WALL)],
    );
    sheet.mark(Figure::Dot(relative.at(touch.t)), NORMAL);
    respond(&mut sheet, [(first, knobs.radius), (second, OTHER_RADIUS)], touch);
    sheet.hit(format!("The point reaches the circle at t = {}, just as the two balls touch.", num(touch.t)))
}

/// The two balls' moves after the hit, with masses in proportion to their areas.
fn respond(sheet: &mut Sheet, balls: [(Line, f64); 2], Touch { t, normal, .. }: Touch) {
    let [m1, m2] = balls.map(|(_, radius)| Ball::default_mass(radius));
    let [(first, _), (second, _)] = balls;
    let impulse = -2.0 * (first.direction - second.direction).dot(normal) / (1.0 / m1 + 1.0 / m2);
    sheet.row(format!("masses m1 = {}, m2 = {}", num(m1), num(m2)));
    sheet.row(format!("j = -2 (V·n) / (1/m1 + 1/m2) = {}", num(impulse.round())));
    for (line, push, formula, color) in
        [(first, 1.0 / m1, "A' = A + j n / m1", MOVE), (second, -1.0 / m2, "B' = B - j n / m2", WALL)]
    {
        let after = line.direction + normal * impulse * push;
        sheet.row(format!("{formula} = {}", xy(after)));
        sheet.mark(Figure::Dashed(Line { anchor: line.at(t), direction: after * (1.0 - t) }), color);
    }
}

//! The whole method, as Learn builds it up: elastic balls among still walls, with none of Carom's own code.

use bevy::math::{DVec2, dvec2};

/// The share of a frame by which rounding may put a hit behind the ball.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy)]
pub struct Ball {
    pub p: DVec2,
    /// Its move in one whole frame.
    pub a: DVec2,
    pub r: f64,
    pub mass: f64,
}

fn point_on(anchor: DVec2, direction: DVec2, scalar: f64) -> DVec2 {
    anchor + direction * scalar
}

fn cross(a: DVec2, b: DVec2) -> f64 {
    a.x * b.y - a.y * b.x
}

fn crossing(p: DVec2, a: DVec2, q: DVec2, b: DVec2) -> (f64, f64) {
    let c = q - p;
    (cross(c, b) / cross(a, b), cross(c, a) / cross(a, b))
}

fn hit_side(Ball { p, a, r, .. }: Ball, q: DVec2, b: DVec2) -> Option<(f64, DVec2)> {
    let left = dvec2(-b.y, b.x) / b.length();
    let n = if (p - q).dot(left) < 0.0 { -left } else { left };
    let (t, t2) = crossing(p, a, q + n * r, b);
    (a.dot(n) < 0.0 && t > -ROUNDING && (0.0..=1.0).contains(&t2)).then_some((t.max(0.0), n))
}

fn hit_circle(d: DVec2, a: DVec2, r: f64) -> Option<(f64, DVec2)> {
    let disc = d.dot(a).powi(2) - a.dot(a) * (d.dot(d) - r * r);
    let t = ((-d.dot(a) - disc.sqrt()) / a.dot(a)).max(0.0);
    (d.dot(a) < 0.0 && disc > 0.0).then(|| (t, point_on(d, a, t).normalize()))
}

fn reflect(a: DVec2, n: DVec2) -> DVec2 {
    a - n * 2.0 * a.dot(n)
}

fn collide(one: Ball, other: Ball, n: DVec2) -> (DVec2, DVec2) {
    let j = 2.0 * (other.a - one.a).dot(n) / (1.0 / one.mass + 1.0 / other.mass);
    (one.a + n * j / one.mass, other.a - n * j / other.mass)
}

/// Takes the earliest hit again and again, until the frame is spent.
pub fn frame(balls: &mut [Ball], walls: &[[DVec2; 2]]) {
    let mut left = 1.0;
    loop {
        let mut hits = Vec::new();
        for (i, &ball) in balls.iter().enumerate() {
            for &[q, end] in walls {
                let caps = [q, end].map(|tip| hit_circle(ball.p - tip, ball.a, ball.r));
                hits.extend(caps.into_iter().chain([hit_side(ball, q, end - q)]).flatten().map(|hit| (hit, i, None)));
            }
            for (k, other) in balls[..i].iter().enumerate() {
                let hit = hit_circle(ball.p - other.p, ball.a - other.a, ball.r + other.r);
                hits.extend(hit.map(|hit| (hit, i, Some(k))));
            }
        }
        let first = hits.into_iter().filter(|((t, _), ..)| *t <= left).min_by(|x, y| x.0.0.total_cmp(&y.0.0));
        let spent = first.map_or(left, |((t, _), ..)| t);
        for ball in balls.iter_mut() {
            ball.p = point_on(ball.p, ball.a, spent);
        }
        left -= spent;
        match first {
            Some(((_, n), i, None)) => balls[i].a = reflect(balls[i].a, n),
            Some(((_, n), i, Some(k))) => (balls[i].a, balls[k].a) = collide(balls[i], balls[k], n),
            None => return,
        }
    }
}

fn main() {
    let mut balls = [Ball { p: dvec2(0.0, 0.0), a: dvec2(100.0, 0.0), r: 5.0, mass: 1.0 }];
    frame(&mut balls, &[[dvec2(25.0, -10.0), dvec2(25.0, 90.0)]]);
    println!("The ball ends the frame at {}.", balls[0].p);
}

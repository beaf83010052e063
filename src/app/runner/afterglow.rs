//! What frames leave behind: trails along the true paths, and marks at the hits. Both are bounded.

use super::Picture;
use crate::physics::Hit;
use bevy::math::DVec2;
use std::collections::VecDeque;

/// With more balls than this, trails would be a haze.
const MOST_TRAILS: usize = 250;
/// Corners in all the trails together, and in any one.
const MOST_CORNERS: usize = 24_000;
const MOST_CORNERS_EACH: usize = 1500;
const MOST_MARKS: usize = 2500;
/// Seconds after which nothing of a hit is still fading.
const FADED: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Mark {
    pub frame: u64,
    /// Its place among its frame's hits.
    pub number: usize,
    pub seconds: f64,
    pub hit: Hit,
}

#[derive(Default)]
pub struct Afterglow {
    /// For each ball, when it was where, oldest first.
    pub trails: Vec<VecDeque<(f64, DVec2)>>,
    pub marks: VecDeque<Mark>,
    /// How far each ball has turned by the end of the last frame; empty while none spins.
    pub angles: Vec<f32>,
    /// The earliest frame that it has seen.
    pub first_frame: u64,
    /// How many balls the last frame began with.
    flown: Option<usize>,
}

impl Afterglow {
    pub fn absorb(&mut self, picture: &Picture) {
        if self.flown.is_none() {
            self.first_frame = picture.frame;
        }
        let marks = picture.hits.iter().enumerate();
        self.marks.extend(marks.map(|(number, &hit)| Mark {
            frame: picture.frame,
            number,
            seconds: picture.seconds_at(hit.t),
            hit,
        }));
        self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS));
        if !self.angles.is_empty() || picture.balls.iter().any(|ball| ball.spin != 0.0) {
            self.angles.resize(picture.balls.len(), 0.0);
            for (angle, ball) in self.angles.iter_mut().zip(&picture.balls) {
                *angle += ball.spin * picture.length as f32;
                *angle -= std::f32::consts::TAU * (*angle / std::f32::consts::TAU) as i32 as f32;
            }
        }

        let (starts, in_level) = (&picture.trace.starts, picture.game.is_some());
        let before = self.flown.replace(starts.len());
        // In a level the last shot's trail stays until the next is fired.
        if in_level && picture.game.as_ref().is_some_and(|game| game.flight.is_none()) {
            let shot = picture.game.as_ref().map_or(0, |game| game.shot());
            if let (Some(trail), true) = (self.trails.get_mut(shot), before > Some(shot)) {
                trail.extend(
                    picture
                        .hits
                        .iter()
                        .filter(|hit| hit.ball == shot)
                        .map(|hit| (picture.seconds_at(hit.t), hit.position)),
                );
            }
            return;
        } else if in_level && before != Some(starts.len()) {
            self.trails.clear();
        }
        self.trails.resize(if starts.len() <= MOST_TRAILS { starts.len() } else { 0 }, VecDeque::new());
        if self.trails.is_empty() {
            return;
        }
        for (trail, &start) in self.trails.iter_mut().zip(starts) {
            // A jump is not a flight.
            if trail.back().is_none_or(|&(_, last)| last != start) {
                trail.clear();
                trail.push_back((picture.seconds_at(0.0), start));
            }
        }
        picture
            .trace
            .turns
            .iter()
            .for_each(|turn| self.trails[turn.ball].push_back((picture.seconds_at(turn.t), turn.position)));
        let room = (MOST_CORNERS / self.trails.len()).min(MOST_CORNERS_EACH);
        for (trail, ball) in self.trails.iter_mut().zip(&picture.balls) {
            trail.push_back((picture.seconds, ball.position));
            trail.drain(..trail.len().saturating_sub(room));
        }
    }

    pub fn has_faded(&self, now: f64) -> bool {
        self.marks.back().is_none_or(|mark| mark.seconds + FADED < now)
    }
}

//! Unit tests of `src/physics/sweep/queue.rs`.

use super::*;
use crate::physics::sweep::event::EventKind;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

#[test]
fn gives_the_events_that_hold_in_order_whatever_the_last_step_was_like() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut queue = Queue::default();
    // A count of events, and of the instants that they fall on.
    for (count, instants) in [(3, 1e9), (900, 1e9), (900, 1e9), (900, 3.0), (5, 1e9), (0, 1.0), (700, 1.0)] {
        let (mut bodies, mut listed) = (vec![Body::default(); 600], Vec::new());
        queue.reset(1.0, 0);
        queue.round = 100;
        let (mut now, mut to_push) = (0.0, count);
        loop {
            for _ in 0..to_push {
                let time = ((random.random::<f64>() * instants).round() / instants).max(now);
                let kind =
                    [EventKind::LegEnd, EventKind::Review, EventKind::Wall, EventKind::Pair][random.random_range(0..4)];
                let ball = random.random_range(0..600);
                let other = random.random_range(0..600);
                let balls = [ball, if kind == EventKind::Pair { other } else { ball }];
                let versions = balls.map(|ball| bodies[ball].version);
                queue.push(Event::new(time, kind, ball, other, versions));
                listed.push(((time, kind as u8, ball, other), balls, versions));
            }
            listed.retain(|(_, balls, versions)| balls.map(|ball| bodies[ball].version) == *versions);
            let expected = listed.iter().map(|listed| listed.0).reduce(|a, b| if b < a { b } else { a });
            let event = queue.pop(&bodies);
            assert_eq!(event.map(|event| (event.time(), event.kind() as u8, event.ball(), event.other())), expected);
            let Some(event) = event else { break };
            for ball in event.balls() {
                bodies[ball].version += 1;
            }
            (now, to_push) = (event.time(), random.random_range(0..3));
        }
    }
}

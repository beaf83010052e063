//! A wall that the pointer drags. It trails the pointer at a bounded speed, however slow the frames are.

use crate::app::board::{self, BoardReplaced, BoardState, Control};
use crate::app::gui::{Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::physics::{Wall, WallId};
use crate::scene::{Action, WallMove, Xy};
use crate::script::cues::Script;
use crate::{AfterSweep, between_frames};
use bevy::prelude::*;

/// Seconds by which the wall trails the pointer. With less, it would make up for each stall with a jerk.
const LAG: f64 = 0.08;
/// Diagonals of the scene a second. The least speed lets it arrive, and the greatest keeps it from blasting a heap.
const LEAST_SPEED: f64 = 0.05;
const TOP_SPEED: f64 = 0.5;

#[derive(Resource, Default)]
pub struct Tow {
    /// What the wall has yet to do, to catch up with the pointer.
    owed: Option<WallMove>,
    under_way: Option<FrameMove>,
    /// Whether the pointer still holds it. Otherwise it gives up if it stalls.
    pub is_held: bool,
    /// Whether it was taken hold of in a pause. A wall moves only as frames run, so they run for just as long as it
    /// does.
    pub keeps_pause: bool,
}

/// The move of one frame.
struct FrameMove {
    frame: u64,
    from: Wall,
    step: WallMove,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Tow>();
    app.add_observer(|_: On<BoardReplaced>, mut tow: ResMut<Tow>| *tow = Tow::default());
    let in_sandbox = || next_step.pipe(take_step).run_if(in_state(Screen::Sandbox).and_then(between_frames));
    // A board at rest runs no frames, and a slow drawn frame runs several.
    app.add_systems(Interface, in_sandbox().in_set(InterfaceSystems::Pointer).after(super::grab::carry));
    app.add_systems(Interface, keep_pause.in_set(InterfaceSystems::Obey).run_if(in_state(Screen::Sandbox)));
    app.add_systems(AfterSweep, in_sandbox().after(board::take_up));
}

impl Tow {
    /// Adds a move of the pointer's.
    pub fn add(&mut self, next: WallMove) {
        let so_far = self.owed.filter(|owed| owed.wall == next.wall);
        self.owed = Some(so_far.map_or(next, |owed| owed.then(next)));
    }

    /// Takes what the last frame did from what is owed, and notes it in the script.
    fn settle(&mut self, FrameMove { frame, from, step }: FrameMove, board: &BoardState, script: &mut Script) {
        let has_stalled = board.physics.stalls().iter().any(|stall| stall.wall == WallId(step.wall));
        let is_rewound = board.play.frame != frame + 1 || board.is_travelling();
        let owed = self.owed.take_if(|owed| owed.wall == step.wall);
        let Some(wall) = board.physics.wall(step.wall).filter(|_| !is_rewound) else { return };
        if wall.joint.is_some() {
            // Balls and springs move it too. Once it is let go, it is left to them.
            let (by, turn) = (wall.position - from.position, wall.total_angle() - from.total_angle());
            let moved = WallMove { by: Xy(by), turn: turn.to_degrees(), ..step };
            self.owed = owed.filter(|_| self.is_held).map(|owed| owed.then(moved.times(-1.0)));
            return;
        }
        let done = if has_stalled { share_done(step, &from, wall) } else { 1.0 };
        if let Some(entry) = script.entries.iter_mut().rfind(|entry| entry.action == Action::MoveWall(step)) {
            entry.share_done = done;
        }
        let Some(owed) = owed.filter(|_| self.is_held || !has_stalled) else { return };
        let left = owed.then(step.times(-done));
        self.owed = Some(left);
    }
}

/// How much of a step a wall has made, from 0 to 1.
fn share_done(step: WallMove, from: &Wall, to: &Wall) -> f64 {
    let share = if step.turn == 0.0 {
        (to.position - from.position).dot(step.by.0) / step.by.0.length_squared()
    } else {
        (to.total_angle() - from.total_angle()).to_degrees() / step.turn
    };
    share.clamp(0.0, 1.0)
}

/// The wall's move for the next frame, unless that has one already.
fn next_step(mut tow: ResMut<Tow>, mut script: ResMut<Script>, board: BoardState) -> Option<WallMove> {
    let frame = board.play.frame;
    if let Some(last) = tow.under_way.take_if(|last| last.frame != frame) {
        tow.settle(last, &board, &mut script);
    }
    let owed = tow.owed.filter(|_| tow.under_way.is_none())?;
    let wall = board.physics.wall(owed.wall)?;
    let way = owed.by.0.length() + owed.turn.abs().to_radians() * wall.bounds().size().length() / 2.0;
    if way == 0.0 && wall.joint.is_none() {
        return None;
    }
    let diagonal = board.readings.bounds.size().length();
    let speed = (way / LAG).clamp(LEAST_SPEED * diagonal, TOP_SPEED * diagonal);
    let share = (speed / board.physics.settings().frame_rate / way).min(1.0);
    let step = owed.times(share);
    tow.under_way = Some(FrameMove { frame, from: wall.clone(), step });
    Some(step)
}

fn keep_pause(mut tow: ResMut<Tow>, mut controls: MessageWriter<Control>) {
    if tow.keeps_pause {
        let is_moving = tow.under_way.is_some();
        controls.write(Control::Pause(!is_moving));
        tow.keeps_pause = is_moving || tow.is_held;
    }
}

fn take_step(In(step): In<Option<WallMove>>, world: &mut World) {
    if let Some(step) = step {
        board::act(world, Action::MoveWall(step));
    }
}

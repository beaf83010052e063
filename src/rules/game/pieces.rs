//! What each wall of a level is to the rules.

use crate::scene::{Role, Scene};

/// A bit for each target, lock and gem, in wall order.
pub type Goals = u128;
/// A bit for each gate, in wall order.
pub type Gates = u64;

/// A bit for each piece that the player has placed in a run.
pub type Owners = u16;

#[derive(Clone, Copy, Default)]
pub struct GamePiece {
    /// A brick is a target.
    pub role: Role,
    pub armour: f64,
    pub is_brick: bool,
    /// Its bit, or 0 if it is not a goal.
    pub goal: Goals,
    /// For a gate, the bit that stands for it in a set of gates.
    pub gate: Gates,
    /// The bit of the player's piece that it is part of, or 0.
    pub owner: Owners,
}

/// What each of a scene's walls does in the game, by wall number.
pub fn pieces_of(scene: &Scene) -> Vec<GamePiece> {
    let barriers = scene.barriers().map(|(_, barrier)| {
        let piece = GamePiece { role: barrier.role, armour: barrier.armour, ..GamePiece::default() };
        (piece, barrier.role.is_goal())
    });
    let bricks = scene.bricks().map(|(_, brick)| {
        let piece =
            GamePiece { role: Role::Target, armour: brick.grade.mark(), is_brick: true, ..GamePiece::default() };
        (piece, brick.is_gem)
    });
    let mut next_goal: Goals = 1;
    let mut next_gate: Gates = 1;
    let numbered = barriers.chain(bricks).map(|(mut piece, is_goal)| {
        if is_goal {
            piece.goal = next_goal;
            next_goal <<= 1;
        }
        if piece.role.is_gate() {
            piece.gate = next_gate;
            next_gate <<= 1;
        }
        piece
    });
    numbered.collect()
}

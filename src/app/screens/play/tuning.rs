//! What a player has set in the tuning panel. It outlasts a retry or an undo.

use crate::app::board::Control;
use crate::physics::Settings;
use crate::rules::{GAIN, START_SPEED};
use crate::scene::{Action, Scene};
use std::mem::discriminant;

/// Only what differs from the level's own values.
#[derive(Default)]
pub struct Tuning {
    actions: Vec<Action>,
    time_scale: Option<f64>,
}

impl Tuning {
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty() && self.time_scale.is_none()
    }

    /// Returns whether the control is a slider's.
    pub fn note(&mut self, control: &Control, scene: &Scene) -> bool {
        match control {
            Control::Act(action) if action.is_slider() => {
                self.actions.retain(|earlier| discriminant(earlier) != discriminant(action));
                self.actions.extend((!is_own_value(action, scene)).then(|| action.clone()));
            }
            &Control::TimeScale(scale) => self.time_scale = Some(scale).filter(|&scale| scale != 1.0),
            _ => return false,
        }
        true
    }

    /// What gives a new board this tuning.
    pub fn controls(&self) -> Vec<Control> {
        self.actions.iter().cloned().map(Control::Act).chain(self.time_scale.map(Control::TimeScale)).collect()
    }
}

fn is_own_value(action: &Action, scene: &Scene) -> bool {
    let own = Settings::from(scene.world);
    let others = [Action::WallPace(1.0), Action::LaunchSpeed(START_SPEED), Action::Gain(GAIN)];
    action.applied_to(own) == Some(own) || others.contains(action)
}

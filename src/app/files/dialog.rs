//! The system's file dialogs that are open. Carom cannot close one, so each is heard out.

use super::chooser::Chooser;
use super::question::Purpose;
use crate::app::host::DialogAnswer;
use bevy::prelude::*;

pub struct SystemDialog {
    pub answer: DialogAnswer,
    pub chooser: Chooser,
    pub purpose: Purpose,
    /// Whether the window still waits for it.
    pub is_awaited: bool,
    /// Whether it has taken the focus from the window. The system answers alike for a dialog that was
    /// cancelled and for one that it could not show, and only this tells them apart.
    pub was_seen: bool,
}

#[derive(Resource, Default)]
pub struct SystemDialogs {
    pub open: Vec<SystemDialog>,
    window_had_focus: bool,
}

impl SystemDialogs {
    /// The dialogs that have closed since the last call.
    pub fn take_closed(&mut self, window_has_focus: bool) -> Vec<SystemDialog> {
        let lost_focus = std::mem::replace(&mut self.window_had_focus, window_has_focus) && !window_has_focus;
        for dialog in &mut self.open {
            dialog.was_seen |= lost_focus;
        }
        self.open.extract_if(.., |dialog| dialog.answer.get().is_some()).collect()
    }

    /// They will still save or open what they are given, but nothing will follow that.
    pub fn abandon(&mut self) {
        for dialog in &mut self.open {
            dialog.is_awaited = false;
            if let Purpose::Save(then) = &mut dialog.purpose {
                *then = None;
            }
        }
    }
}

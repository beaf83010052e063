//! The keys, which are listed until they have been used, and the help in the pause menu.

use super::aim::AimCommand;
use super::commands::PlayCommand;
use super::pace::HeldFor;
use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::is_held;
use crate::app::navigation::Screen;
use crate::app::theme::{AMBER, BLUE, BRASS, CORAL, GREEN, ORANGE, PINK, TEXT, VIOLET};
use crate::app::widgets::{heading, key_hints, note};
use crate::scene::{Role, Scene};
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, RichText, Ui};

const FADE_SECONDS: f32 = 1.2;
/// The most keys that are listed at once, and that the first level lists at all.
const MOST_LISTED: usize = 3;

struct KeyHint {
    keys: &'static str,
    /// The gamepad's, if it has any.
    buttons: Option<&'static str>,
    /// Progress remembers a hint by this.
    meaning: &'static str,
    is_for_runs: bool,
}

const fn hint(keys: &'static str, buttons: Option<&'static str>, meaning: &'static str, is_for_runs: bool) -> KeyHint {
    KeyHint { keys, buttons, meaning, is_for_runs }
}

const AIM: KeyHint = hint("Mouse · ← →", Some("Stick"), "aim", true);
const FINE_AIM: KeyHint = hint("Wheel · ↑ ↓", Some("↑ ↓"), "fine aim", true);
const FIRE: KeyHint = hint("Click · Space", Some("A"), "fire", true);
const HURRY: KeyHint = hint("Hold F", Some("RT"), "fast-forward", true);
const RETRY: KeyHint = hint("R · Z", Some("Y · X"), "retry · undo", false);
const HINT: KeyHint = hint("H", Some("Select"), "hint", false);
const MENU: KeyHint = hint("Esc", Some("Start"), "menu and help", true);
const TUNE: KeyHint = hint("T", None, "tune the physics", false);
const INSPECT: KeyHint = hint("I", None, "inspect a bounce", true);
const ALL: [KeyHint; 9] = [AIM, FIRE, MENU, FINE_AIM, RETRY, HINT, HURRY, TUNE, INSPECT];

/// Who the hints are for.
#[derive(Clone, Copy)]
pub struct Audience {
    pub has_gamepad: bool,
    pub is_in_run: bool,
}

impl Audience {
    fn hints(self) -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
        let fitting = ALL.into_iter().filter(move |hint| hint.is_for_runs || !self.is_in_run);
        fitting.filter_map(move |hint| Some((if self.has_gamepad { hint.buttons? } else { hint.keys }, hint.meaning)))
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, learn.in_set(InterfaceSystems::Obey).run_if(in_state(Screen::Play)));
}

fn learn(
    (mut plays, mut aims): (MessageReader<PlayCommand>, MessageReader<AimCommand>),
    (gui, held_for): (Res<Gui>, Res<HeldFor>),
    mut saved: ResMut<ProgressFile>,
) {
    let fine_aims = aims.read().filter(|command| matches!(command, AimCommand::Nudge(_))).map(|_| &[FINE_AIM][..]);
    let played = plays.read().map(|command| match command {
        PlayCommand::Fire => &[AIM, FIRE][..],
        PlayCommand::Retry | PlayCommand::Undo => &[RETRY],
        PlayCommand::Hint => &[HINT],
        PlayCommand::Back => &[MENU],
        PlayCommand::ToggleTuning => &[TUNE],
        PlayCommand::ToggleInspector => &[INSPECT],
        _ => &[],
    });
    let hurried = (held_for.is_long() || is_held(&gui, Key::F)).then_some(&[HURRY][..]);
    saved.progress.learned.extend(fine_aims.chain(played).chain(hurried).flatten().map(|hint| hint.meaning.into()));
}

/// For a panel that is laid out from its foot upwards.
pub fn fading_hints(ui: &mut Ui, audience: Audience, is_first_level: bool, saved: &ProgressFile) {
    let taught = audience.hints().take(if is_first_level { MOST_LISTED } else { ALL.len() });
    let listed: Vec<_> =
        taught.filter(|(_, meaning)| !saved.progress.learned.contains(*meaning)).take(MOST_LISTED).collect();
    for (keys, meaning) in audience.hints().rev() {
        let is_new = listed.contains(&(keys, meaning));
        let opacity = ui.ctx().animate_bool_with_time(egui::Id::new(("key hint", meaning)), is_new, FADE_SECONDS);
        if opacity > 0.0 {
            ui.scope(|ui| {
                ui.set_opacity(opacity);
                key_hints(ui, &[(keys, meaning)]);
            });
        }
    }
}

/// All the keys.
pub fn keys(ui: &mut Ui, audience: Audience) {
    heading(ui, "Keys");
    key_hints(ui, &audience.hints().collect::<Vec<_>>());
}

/// The rules that matter on this board.
pub fn rules(ui: &mut Ui, scene: &Scene, is_in_run: bool) {
    let explain = |ui: &mut Ui, name: &str, color: Color32, text: &str| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.label(RichText::new(name).size(13.0).color(color));
            note(ui, text);
        });
    };
    heading(ui, "How it works");
    explain(ui, "Bounces", TEXT, "add 12% to a ball's speed. The eighth stops it.");
    if scene.level.as_ref().is_some_and(|level| level.carry) {
        explain(ui, "Speed", TEXT, "carries over to the next shot.");
    }
    if !scene.pictures.is_empty() {
        explain(
            ui,
            "Bricks",
            TEXT,
            "smash at their mark on the gauge, and cost a twentieth of it. At 300 the next one bursts the ball.",
        );
        explain(ui, "Points", TEXT, "for a brick are the ball's speed × the brick's place in the chain.");
    }
    if is_in_run {
        explain(ui, "The quota", AMBER, "must be met within this round's three shots, unless you clear the board.");
        explain(ui, "Your pieces", AMBER, "each add one to the multiplier of a ball that touches them.");
        explain(
            ui,
            "Bonuses",
            AMBER,
            "come from shots that you did not need. Each speeds up the next round's first shot.",
        );
    } else if !scene.pictures.is_empty() {
        explain(ui, "Gems", AMBER, "must all be smashed, in as few shots as you can.");
    }
    if scene.ball_count() > 0 {
        explain(ui, "Violet balls", VIOLET, "break what they meet once you knock them, and go back after the shot.");
    }
    if scene.barriers().any(|(_, barrier)| barrier.is_jointed()) {
        explain(ui, "Hinged walls", BRASS, "give way when they are struck, and go back after the shot.");
    }
    if scene.barriers().any(|(_, barrier)| barrier.armour > 0.0) {
        explain(ui, "Armour", CORAL, "is a wall below its marked speed.");
    }
    for (role, name, color, text) in [
        (Role::Target, "Targets", AMBER, "must all be broken. The ball flies straight on."),
        (Role::Lock, "Locks", VIOLET, "break only for a violet ball that you have knocked."),
        (Role::Kicker, "Kickers", GREEN, "add speed without using up a bounce."),
        (Role::Splitter, "1→3", TEXT, "makes three balls of one."),
        (Role::Booster, "»", ORANGE, "adds half to a ball's speed."),
        (Role::Multiplier, "×", PINK, "adds one to a ball's multiplier."),
        (Role::Refill, "+4", BLUE, "gives a ball four more bounces."),
        (Role::Tank, "Tanks", ORANGE, "burst into twelve sparks, which last two bounces."),
        (Role::Drain, "Pits", CORAL, "stop a ball. It keeps its speed."),
    ] {
        if scene.barriers().any(|(_, barrier)| barrier.role == role) {
            explain(ui, name, color, text);
        }
    }
}

//! Playing a board: aiming, firing, and what follows.

mod aim;
mod cards;
mod hud;
mod sparks;

use crate::app::audio::Sound;
use crate::app::desk::Desk;
use crate::app::library::LEVELS;
use crate::app::panels::{self, Tuning};
use crate::app::runner::{Runner, Style};
use crate::app::view::{Camera, Pen, View, pieces};
use crate::app::widgets::{held, panel_frame, pressed};
use crate::physics::Obstacle;
use crate::rules::{self, Game, Rollout, Run};
use crate::scene::{Action, Scene};
use aim::Aim;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use bevy_egui::egui::{self, Key, Response, Ui};
use sparks::Sparks;
use std::sync::Arc;

const FAST_FORWARD: f64 = 4.0;
/// Seconds for which the key that fired must be held before it fast-forwards.
const HOLD: f64 = 0.3;
/// The pace of slow motion, and the simulated seconds before and after the last break that it lasts.
const SLOW_MOTION: f64 = 0.15;
const SLOW_SPAN: std::ops::Range<f64> = -0.13..0.05;
/// Real seconds between the end of a board and its card.
const CARD_DELAY: f64 = 1.0;

enum Mode {
    Campaign(usize),
    Custom,
    /// With the next board, which is made while this one is played.
    Endless(Run, Option<Task<Scene>>),
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Cleared { shots: u32 },
    OutOfShots,
}

pub struct Play {
    mode: Mode,
    /// With its stored solution, which the running copy lacks.
    scene: Arc<Scene>,
    runner: Runner,
    aim: Aim,
    sparks: Sparks,
    tuning: Tuning,
    camera: Camera,
    /// The board before each shot.
    undo: Vec<Rollout>,
    /// The physics was changed, so nothing is earned.
    practice: bool,
    watching: bool,
    tuning_open: bool,
    pause_open: bool,
    /// When the shot in flight will clear the board, in simulated seconds.
    clears_at: Option<f64>,
    /// How the board ended, and the real seconds since.
    ending: Option<(Ending, f64)>,
    held_for: f64,
    /// Bounces and breaks so far in this shot, for rising notes.
    chain: [u32; 2],
}

impl Play {
    pub fn campaign(number: usize) -> Self {
        Self::new(Mode::Campaign(number), LEVELS[number].scene.clone())
    }

    pub fn custom(scene: Arc<Scene>) -> Self {
        Self::new(Mode::Custom, scene)
    }

    pub fn endless(seed: u32) -> Self {
        Self::board(Run::new(seed), rules::generate(seed, 1))
    }

    fn board(run: Run, scene: Scene) -> Self {
        let next = AsyncComputeTaskPool::get().spawn(async move { rules::generate(run.seed, run.board + 1) });
        Self::new(Mode::Endless(run, Some(next)), Arc::new(scene))
    }

    fn new(mode: Mode, scene: Arc<Scene>) -> Self {
        Self {
            mode,
            runner: Self::fresh_runner(&scene),
            scene,
            aim: Aim::default(),
            sparks: Sparks::default(),
            tuning: Tuning::default(),
            camera: Camera::default(),
            undo: Vec::new(),
            practice: false,
            watching: false,
            tuning_open: false,
            pause_open: false,
            clears_at: None,
            ending: None,
            held_for: 0.0,
            chain: [0; 2],
        }
    }

    fn fresh_runner(scene: &Scene) -> Runner {
        Runner::new(Arc::new(Scene { cues: Vec::new(), expects: Vec::new(), ..scene.clone() }))
    }

    fn game(&self) -> &Game {
        self.runner.picture.game.as_ref().expect("only levels are played")
    }

    fn par(&self) -> u32 {
        self.scene.level.as_ref().map_or(1, |level| level.par)
    }

    fn is_endless(&self) -> bool {
        matches!(self.mode, Mode::Endless(..))
    }

    /// Going back in an endless run makes the rest of it practice.
    fn go_back_to(&mut self, runner: Runner) {
        self.practice |= self.is_endless() && self.game().shots > 0;
        (self.runner, self.ending, self.clears_at, self.watching, self.pause_open) = (runner, None, None, false, false);
        self.aim.forget();
    }

    fn retry(&mut self) {
        self.practice &= self.is_endless();
        self.undo.clear();
        self.go_back_to(Self::fresh_runner(&self.scene));
    }

    fn undo(&mut self) {
        if let Some(before) = self.undo.pop() {
            self.go_back_to(Runner::resume(before));
        }
    }

    fn can_watch(&self) -> bool {
        !self.is_endless() && self.scene.cues.iter().any(|cue| cue.shoot.is_some())
    }

    fn watch(&mut self) {
        self.undo.clear();
        self.go_back_to(Runner::new(self.scene.clone()));
        self.watching = true;
    }

    fn fire(&mut self, desk: &mut Desk) {
        let before = self.runner.snapshot();
        self.clears_at = rules::clearing_time(&before, self.aim.degrees);
        self.undo.push(before);
        self.runner.act(Action::Shoot(self.aim.degrees));
        (self.chain, self.held_for) = ([0; 2], 0.0);
        desk.sounds.push(Sound::Fire);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let carded = self.pause_open || desk.settings_open || self.ending.is_some_and(|(_, since)| since > CARD_DELAY);
        if !carded {
            self.take_keys(ui);
        }
        self.panels(ui, desk);
        let rect = ui.available_rect_before_wrap();
        let area = ui.interact(rect, "board".into(), egui::Sense::CLICK | egui::Sense::DRAG);
        let mut view = View::fit(self.runner.picture.bounds, rect, 16.0);
        if self.runner.paused {
            view = self.camera.steer(view, &area);
            if self.runner.advance(0.0) {
                ui.ctx().request_repaint();
            }
        } else if !carded {
            self.camera = Camera::default();
            self.run(ui, &area, view, desk);
        }
        self.draw(ui, &area, view, desk);
        if carded && !desk.settings_open {
            self.card(ui, desk);
        }
    }

    fn take_keys(&mut self, ui: &Ui) {
        if !self.tuning_open && !self.runner.paused {
            // The arrow keys aim; they must not also wander among the buttons.
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        self.tuning_open ^= pressed(ui, Key::T);
        self.runner.paused ^= pressed(ui, Key::I);
        if pressed(ui, Key::Escape) {
            self.pause_open = !std::mem::take(&mut self.runner.paused);
        } else if pressed(ui, Key::R) {
            self.retry();
        } else if pressed(ui, Key::Z) {
            self.undo();
        }
    }

    fn panels(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if self.tuning_open || self.runner.paused {
            egui::Panel::right("side").frame(panel_frame()).resizable(false).exact_size(panels::WIDTH).show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.side(ui, desk));
            });
        } else {
            self.gauge(ui);
        }
        if self.runner.paused {
            let frame = self.runner.picture.frame;
            panels::timeline(ui, &mut self.runner);
            if self.runner.picture.frame != frame {
                self.aim.forget();
                self.practice |= self.is_endless() && self.game().shots < self.undo.len() as u32;
            }
        } else {
            self.undo.truncate(self.game().shots as usize + usize::from(self.runner.has_queued()));
            self.briefing(ui);
        }
    }

    fn run(&mut self, ui: &Ui, area: &Response, view: View, desk: &mut Desk) {
        let aiming = self.game().flight.is_none() && self.ending.is_none() && !self.watching;
        self.aim.steer(ui, area, view, self.game().launcher, desk.seconds);
        let clicked = area.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_pressed())
            || area.clicked() && self.held_for == 0.0;
        let keyed = ui.input(|input| input.events.iter().any(is_fire_key)) && !ui.ctx().text_edit_focused();
        if aiming && (clicked || keyed) {
            self.fire(desk);
        }
        let holding = held(ui, Key::Space) || area.is_pointer_button_down_on();
        self.held_for = if holding { self.held_for + desk.seconds } else { 0.0 };
        let flying = self.game().flight.is_some() || self.watching;
        let pace = match self.clears_at {
            Some(time) if SLOW_SPAN.contains(&(self.runner.now() - time)) => SLOW_MOTION,
            _ if flying && (self.held_for > HOLD || held(ui, Key::F)) => FAST_FORWARD,
            _ => 1.0,
        };
        let moving = self.runner.advance(desk.seconds * pace);
        self.react(desk);
        if self.sparks.advance(desk.seconds * pace.min(1.0)) || moving || self.ending.is_some() || self.aim.is_turning()
        {
            ui.ctx().request_repaint();
        }
        self.judge(desk);
    }

    fn react(&mut self, desk: &mut Desk) {
        for hit in &self.runner.fresh {
            match hit.obstacle {
                Obstacle::Wall(wall) if hit.broke => {
                    self.scene.barriers().nth(wall).inspect(|(form, barrier)| {
                        self.sparks.shatter(&barrier.wall(*form), pieces::color(barrier), hit)
                    });
                    desk.sounds.push(Sound::Shatter(self.chain[1]));
                    self.chain[1] += 1;
                }
                Obstacle::Sensor(_) => {}
                Obstacle::Wall(_) | Obstacle::Ball(_) => {
                    desk.sounds.push(Sound::Bounce(self.chain[0]));
                    self.chain[0] += 1;
                }
            }
        }
    }

    /// Notices the end of the board, and saves what it earned.
    fn judge(&mut self, desk: &mut Desk) {
        let (game, par) = (self.game(), self.par());
        let spent = matches!(&self.mode, Mode::Endless(run, _) if run.shots_left(par, game.shots) == 0 && game.flight.is_none());
        let ending = if game.standing == 0 {
            Some(Ending::Cleared { shots: game.shots })
        } else {
            spent.then_some(Ending::OutOfShots)
        };
        let Some(ending) = ending else { return self.ending = None };
        if let Some((_, since)) = &mut self.ending {
            return *since += desk.seconds;
        }
        self.ending = Some((ending, 0.0));
        desk.sounds.extend((ending != Ending::OutOfShots).then_some(Sound::Win));
        let progress = &mut desk.saved.progress;
        match (&self.mode, ending) {
            _ if self.practice || self.watching => return,
            (Mode::Campaign(number), Ending::Cleared { shots }) => {
                progress.award(LEVELS[*number].name, rules::stars(shots, par))
            }
            (Mode::Endless(..), _) => progress.endless_best = progress.endless_best.max(self.score()),
            _ => return,
        }
        desk.save_progress();
    }

    /// In an endless run.
    fn score(&self) -> u32 {
        let (Mode::Endless(run, _), game) = (&self.mode, self.game()) else { return 0 };
        let targets = self.scene.goal_count();
        if game.standing == 0 {
            run.advance(targets, self.par(), game.shots).banked
        } else {
            run.score(targets - game.targets_left())
        }
    }

    fn draw(&mut self, ui: &Ui, area: &Response, mut view: View, desk: &mut Desk) {
        if desk.saved.progress.options.shake && !self.runner.paused {
            view.center += self.sparks.shake() / view.scale;
        }
        let pen = &mut Pen::new(ui, &mut desk.canvas, view);
        pen.backdrop();
        if self.watching {
            let next =
                self.scene.cues.iter().find(|cue| cue.frame >= self.runner.picture.frame).and_then(|cue| cue.shoot);
            self.aim.degrees = next.filter(|_| self.game().flight.is_none()).unwrap_or(self.aim.degrees);
        }
        self.runner.draw(pen, Style { overlays: self.tuning.overlays, clickable: self.runner.paused });
        let ready = self.game().flight.is_none() && self.ending.is_none() && !self.runner.paused;
        self.aim.draw(pen, &mut self.runner, ready);
        if matches!(self.mode, Mode::Campaign(0)) && ready && !self.watching {
            self.aim.teach(pen, self.game());
        }
        if self.runner.paused {
            panels::inspect_in_view(pen, area, &mut self.runner);
        } else {
            self.sparks.draw(pen);
        }
    }
}

/// A fresh press, since the key is also held to fast-forward.
fn is_fire_key(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Key { key: Key::Space | Key::Enter, pressed: true, repeat: false, .. })
}

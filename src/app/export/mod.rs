//! Taking things away: a picture, a film or a table.

mod encode;
mod film;
mod gif;
mod live;
mod table;

pub use film::Pictured;

use super::board::{BoardState, Tempo};
use super::files::FileCommand;
use super::gui::{Gui, Interface, InterfaceSystems};
use super::notices::Notices;
use super::widgets::{self, note};
use crate::physics::BallId;
use crate::script::Table;
use crate::script::cues::Script;
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use film::Filming;
use live::LiveFilm;
use table::Tabling;

/// In points.
const LIVE_CARD_WIDTH: f32 = 200.0;

#[derive(Message, Clone)]
pub enum Export {
    Png,
    /// A film of the last seconds.
    Gif,
    /// A film, with this name, of what the window shows until it is [cut](Exporting::cut).
    Live(String),
    /// A table about this ball, or about all balls.
    Csv(Table, Option<BallId>),
}

/// The work that is under way. The board stands still for it, unless it is being filmed live.
#[derive(Resource)]
pub struct Exporting {
    job: Work,
    is_cancelled: bool,
}

impl Exporting {
    /// Ends a live film.
    pub fn cut(&mut self) {
        if let Work::Live(film) = &mut self.job {
            film.is_cut = true;
        }
    }
}

enum Work {
    Film(Box<Filming>),
    Live(Box<LiveFilm>),
    Table(Tabling),
}

pub fn plugin(app: &mut App) {
    app.add_message::<Export>().insert_resource(Pictured(egui::Rect::ZERO));
    app.add_systems(Interface, begin.in_set(InterfaceSystems::Obey));
    let under_way = (show_progress.in_set(InterfaceSystems::Cards), go_on.after(InterfaceSystems::Board));
    app.add_systems(Interface, under_way.run_if(resource_exists::<Exporting>));
}

/// A CSV has only the `selected` ball, if there is one.
pub fn menu(ui: &mut Ui, selected: Option<BallId>, exports: &mut MessageWriter<Export>) {
    ui.menu_button("Export", |ui| {
        for (name, export) in [
            ("PNG picture…", Export::Png),
            ("GIF of the last seconds…", Export::Gif),
            ("CSV of paths…", Export::Csv(Table::Paths, selected)),
            ("CSV of hits…", Export::Csv(Table::Hits, selected)),
        ] {
            if ui.button(name).clicked() {
                exports.write(export);
            }
        }
        note(ui, selected.map_or("A CSV has every ball.".into(), |ball| format!("A CSV has only ball {ball}.")));
    });
}

fn begin(
    mut exports: MessageReader<Export>,
    (board, script): (BoardState, Res<Script>),
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let Some(export) = exports.read().last() else { return };
    let job = match *export {
        Export::Live(ref name) => Some(Work::Live(LiveFilm::named(name.clone()).into())),
        Export::Png => Some(Work::Film(Filming::still().into())),
        Export::Gif => Filming::of_last_seconds(&board).map(|filming| Work::Film(filming.into())),
        Export::Csv(table, only) => Some(Work::Table(Tabling::start(table, only, &board, &script))),
    };
    notices.clear();
    match job {
        Some(job) => commands.insert_resource(Exporting { job, is_cancelled: false }),
        None => notices.tell("There is nothing to film yet. Let the scene run first."),
    }
}

/// Over a side panel, which is not in the picture.
fn show_progress(mut exporting: ResMut<Exporting>, mut gui: ResMut<Gui>, mut tempo: ResMut<Tempo>) {
    let share = match &exporting.job {
        Work::Film(filming) => Some(filming.share()),
        Work::Table(tabling) => Some(tabling.share()),
        Work::Live(_) => None,
    };
    let content = |ui: &mut Ui| {
        ui.heading("Exporting");
        match share {
            Some(share) => ui.add(egui::ProgressBar::new(share).desired_height(8.0)),
            None => note(ui, "The shot is being filmed."),
        };
        ui.button("Cancel").clicked()
    };
    let (is_clicked, is_escaped) = if share.is_some() {
        tempo.0 = 0.0;
        widgets::corner_card(&gui.context, "exporting", content)
    } else {
        widgets::side_card(&gui.context, "filming", LIVE_CARD_WIDTH, content)
    };
    exporting.is_cancelled |= is_clicked || is_escaped;
    gui.stir();
}

fn go_on(world: &mut World) {
    let Some(mut exporting) = world.remove_resource::<Exporting>() else { return };
    let result = match &mut exporting.job {
        Work::Film(filming) => filming.go_on(world),
        Work::Live(film) => film.go_on(world).transpose(),
        Work::Table(tabling) => tabling.job.take_result(),
    };
    if result.is_none() && !exporting.is_cancelled {
        return world.insert_resource(exporting);
    }
    match exporting.job {
        Work::Film(filming) => filming.put_board_back(world),
        Work::Live(film) => film.put_clock_back(world),
        Work::Table(_) => {}
    }
    match result.filter(|_| !exporting.is_cancelled) {
        Some(Ok(exported)) => _ = world.write_message(FileCommand::Export(exported)),
        Some(Err(error)) => world.resource_mut::<Notices>().warn(format!("Nothing was exported: {error}")),
        None => {}
    }
}

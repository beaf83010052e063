//! The level select. Every level is open, so nobody is ever stuck.

use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, key};
use crate::app::library::{CHAPTERS, LEVELS, LEVELS_A_CHAPTER};
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::theme::{AMBER, CYAN, EDGE, MUTED, TEXT, VIOLET};
use crate::app::view::{Easel, Layer, View, Viewport, pieces};
use crate::app::widgets::{name_button, paint_stars};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Key, Rect, RichText, Ui, vec2};

/// In points: around the grid, between two chapters, and for a chapter's name and a level's.
const MARGIN: f32 = 28.0;
const GUTTER: f32 = 26.0;
const HEADING: f32 = 30.0;
const CAPTION: f32 = 44.0;
/// In points, between a picture and the next.
const GAP: f32 = 3.0;
/// Two chapters stand side by side.
const COLUMNS: usize = 2 * LEVELS_A_CHAPTER;

pub fn plugin(app: &mut App) {
    let keys = bind([(key(Key::Escape), Go::To(Screen::Title))]);
    app.add_systems(Interface, (keys, show.in_set(InterfaceSystems::Panels)).run_if(in_state(Screen::Levels)));
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Levels)));
}

/// Where a level's picture goes.
fn picture(screen: Rect, number: usize) -> Rect {
    let room = Rect::from_min_max(screen.min + vec2(MARGIN, 66.0), screen.max - vec2(MARGIN, 16.0));
    let row_height = room.height() / CHAPTERS.len().div_ceil(2) as f32;
    let width = ((room.width() - GUTTER) / COLUMNS as f32).min((row_height - HEADING - CAPTION) * 1.5);
    let indent = (room.width() - GUTTER - width * COLUMNS as f32) / 2.0;
    let (column, row) = (number % COLUMNS, number / COLUMNS);
    let left = indent + width * column as f32 + GUTTER * (column / LEVELS_A_CHAPTER) as f32;
    let top = row_height * row as f32 + HEADING;
    Rect::from_min_size(room.min + vec2(left, top), vec2(width, width / 1.5)).shrink(GAP)
}

fn show(mut gui: ResMut<Gui>, saved: Res<ProgressFile>, mut viewport: ResMut<Viewport>, mut go: MessageWriter<Go>) {
    let screen = gui.free;
    viewport.view = View::fit(LEVELS[0].scene.bounds(), screen, 0.0);
    let stars: Vec<u8> = LEVELS.iter().map(|level| saved.progress.stars_of(level.name)).collect();
    let next = stars.iter().position(|&stars| stars == 0).unwrap_or(0);
    gui.lay_out("levels", |ui| {
        ui.scope_builder(egui::UiBuilder::new().max_rect(screen.shrink2(vec2(MARGIN, 20.0))), |ui| {
            ui.horizontal(|ui| header(ui, &stars, &mut go));
        });
        for (number, &stars) in stars.iter().enumerate() {
            let response = level_card(ui, number, picture(screen, number), stars);
            if number == next && ui.memory(|memory| memory.focused().is_none()) {
                response.request_focus();
            }
            if response.clicked() {
                go.write(Go::Play(Challenge::Level(number)));
            }
        }
    });
}

fn header(ui: &mut Ui, stars: &[u8], go: &mut MessageWriter<Go>) {
    ui.label(RichText::new("Choose a level").size(28.0));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.button("Back (Esc)").clicked() {
            go.write(Go::To(Screen::Title));
        }
        let total: usize = stars.iter().map(|&stars| usize::from(stars)).sum();
        ui.label(RichText::new(format!("{total} of {} stars  ", 3 * LEVELS.len())).size(17.0).color(AMBER));
    });
}

fn level_card(ui: &Ui, number: usize, picture: Rect, stars: u8) -> egui::Response {
    let painter = ui.painter();
    let title = &LEVELS[number].scene.title;
    if number.is_multiple_of(LEVELS_A_CHAPTER) {
        let chapter = CHAPTERS[number / LEVELS_A_CHAPTER];
        painter.text(picture.min + vec2(2.0, -7.0), Align2::LEFT_BOTTOM, chapter, FontId::proportional(16.0), CYAN);
    }
    let card = picture.with_max_y(picture.max.y + CAPTION);
    let response = ui.interact(card, egui::Id::new(("level", number)), egui::Sense::click());
    name_button(&response, title);
    let is_lit = response.has_focus() || response.hovered();
    let (edge, ink) = if is_lit { ((2.0, CYAN), TEXT) } else { ((1.0, EDGE), MUTED) };
    painter.rect_stroke(card, 7.0, edge, egui::StrokeKind::Inside);
    let font = FontId::proportional((picture.width() / 10.0).clamp(1.0, 14.0));
    painter.text(picture.center_bottom() + vec2(0.0, 8.0), Align2::CENTER_CENTER, title, font, ink);
    paint_stars(painter, card.center_bottom() - vec2(0.0, 15.0), 7.0, stars);
    response
}

fn draw(mut easel: Easel) {
    let screen = easel.viewport.view.rect;
    for (number, level) in LEVELS.iter().enumerate() {
        let pen = &mut easel.pen_for(View::fit(level.scene.bounds(), picture(screen, number), 6.0));
        pieces::still_life(pen, &level.scene);
        for ball in level.scene.all_balls() {
            pen.ball(ball.position, ball.radius, VIOLET);
        }
    }
}

//! The level select. Every level is open, so nobody is ever stuck.

use crate::app::files::ProgressFile;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, key};
use crate::app::library::{CHAPTERS, LEVELS, LEVELS_A_CHAPTER};
use crate::app::navigation::{Challenge, Go, Screen};
use crate::app::theme::{AMBER, CYAN, Colors, EDGE, MUTED, RAISED, TEXT, display};
use crate::app::view::{Easel, Layer, View, Viewport, pieces};
use crate::app::widgets::{name_button, paint_stars};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Key, Rect, RichText, Ui, pos2, vec2};

/// In points: around the grid, for the header, for a chapter's name and a level's, and between two cards.
const MARGIN: f32 = 20.0;
const HEADER: f32 = 54.0;
const CHAPTER_NAME: f32 = 104.0;
const CAPTION: f32 = 19.0;
const GAP: f32 = 3.0;

/// The level that was played last.
#[derive(Resource, Default)]
struct Place(Option<usize>);

pub fn plugin(app: &mut App) {
    app.init_resource::<Place>();
    app.add_systems(OnEnter(Screen::Play), keep_place);
    let keys = bind([(key(Key::Escape), Go::To(Screen::Title))]);
    app.add_systems(Interface, (keys, show.in_set(InterfaceSystems::Panels)).run_if(in_state(Screen::Levels)));
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Levels)));
}

fn keep_place(challenge: Res<Challenge>, mut place: ResMut<Place>) {
    if let Challenge::Level(number) = *challenge {
        place.0 = Some(number);
    }
}

/// A row for each chapter.
fn card_rect(screen: Rect, number: usize) -> Rect {
    let room = Rect::from_min_max(screen.min + vec2(MARGIN + CHAPTER_NAME, HEADER), screen.max - vec2(MARGIN, 8.0));
    let size = room.size() / vec2(LEVELS_A_CHAPTER as f32, CHAPTERS.len() as f32);
    let cell = vec2((number % LEVELS_A_CHAPTER) as f32, (number / LEVELS_A_CHAPTER) as f32);
    Rect::from_min_size(room.min + size * cell, size).shrink(GAP)
}

fn show(
    mut gui: ResMut<Gui>,
    (saved, place): (Res<ProgressFile>, Res<Place>),
    mut viewport: ResMut<Viewport>,
    mut go: MessageWriter<Go>,
) {
    let screen = gui.free;
    viewport.view = View::fit(LEVELS[0].scene.bounds(), screen, 0.0);
    let stars: Vec<u8> = LEVELS.iter().map(|level| saved.progress.stars_of(level.name)).collect();
    let first = place.0.or(stars.iter().position(|&stars| stars == 0)).unwrap_or(0);
    gui.lay_out("levels", |ui| {
        ui.scope_builder(egui::UiBuilder::new().max_rect(screen.shrink2(vec2(MARGIN, 14.0))), |ui| {
            ui.horizontal(|ui| header(ui, &saved, &mut go));
        });
        for (number, &stars) in stars.iter().enumerate() {
            let response = level_card(ui, number, card_rect(screen, number), stars);
            if number == first && ui.memory(|memory| memory.focused().is_none()) {
                response.request_focus();
            }
            if response.clicked() {
                go.write(Go::Play(Challenge::Level(number)));
            }
        }
    });
}

fn header(ui: &mut Ui, saved: &ProgressFile, go: &mut MessageWriter<Go>) {
    ui.heading("Choose a level");
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if ui.button("Back (Esc)").clicked() {
            go.write(Go::To(Screen::Title));
        }
        ui.add_space(8.0);
        ui.label(RichText::new(saved.progress.star_count()).size(17.0).color(AMBER));
    });
}

/// The focus is a bright frame. The pointer only lifts a card's caption.
fn level_card(ui: &Ui, number: usize, card: Rect, stars: u8) -> egui::Response {
    let painter = ui.painter();
    let scene = &LEVELS[number].scene;
    if number.is_multiple_of(LEVELS_A_CHAPTER) {
        let at = card.left_center() - vec2(CHAPTER_NAME, 0.0);
        let color = Colors::of_scene(scene).wall;
        painter.text(at, Align2::LEFT_CENTER, CHAPTERS[number / LEVELS_A_CHAPTER], display(16.0), color);
    }
    let response = ui.interact(card, egui::Id::new(("level", number)), egui::Sense::click());
    name_button(&response, &scene.title);
    let caption = card.with_min_y(card.max.y - CAPTION);
    if response.hovered() {
        painter.rect_filled(caption, 7.0, RAISED);
    }
    let edge = if response.has_focus() { (2.5, CYAN) } else { (1.0, EDGE.gamma_multiply(0.7)) };
    painter.rect_stroke(card, 7.0, edge, egui::StrokeKind::Inside);
    let ink = if response.has_focus() || response.hovered() { TEXT } else { MUTED };
    let font = FontId::proportional((card.width() / 14.5).clamp(1.0, 14.0));
    painter.text(caption.left_center() + vec2(8.0, -1.0), Align2::LEFT_CENTER, &scene.title, font, ink);
    paint_stars(painter, pos2(caption.max.x - 25.0, caption.center().y - 1.0), 5.5, stars);
    response
}

fn draw(mut easel: Easel) {
    let screen = easel.viewport.view.rect;
    for (number, level) in LEVELS.iter().enumerate() {
        let card = card_rect(screen, number);
        let picture = card.with_max_y(card.max.y - CAPTION + GAP);
        let pen = &mut easel.pen_for(View::fit(level.scene.bounds(), picture, 5.0));
        pieces::level_at_rest(pen, &level.scene);
        if let Some(level) = &level.scene.level {
            pen.dot(level.launcher.0, 2.5, CYAN);
        }
    }
}

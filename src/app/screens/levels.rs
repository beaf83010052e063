//! The level select. Every level is open, so nobody is ever stuck.

use crate::app::desk::{Desk, Route};
use crate::app::library::{CHAPTERS, LEVELS, LEVELS_A_CHAPTER};
use crate::app::theme::{AMBER, CYAN, EDGE, MUTED, TEXT, VIOLET};
use crate::app::view::{Pen, View, pieces};
use crate::app::widgets::{paint_stars, pressed};
use bevy_egui::egui::{self, Align2, FontId, Key, Rect, RichText, Ui, vec2};

/// In points: around the grid, between two chapters, and for a chapter's name and a level's.
const MARGIN: f32 = 28.0;
const GUTTER: f32 = 26.0;
const HEADING: f32 = 30.0;
const CAPTION: f32 = 44.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let screen = ui.max_rect();
    Pen::new(ui, &mut desk.canvas, View::fit(LEVELS[0].scene.bounds(), screen, 0.0)).backdrop();
    let earned = |number: usize| desk.saved.progress.stars_of(LEVELS[number].name);
    let stars: Vec<u8> = (0..LEVELS.len()).map(earned).collect();
    ui.scope_builder(egui::UiBuilder::new().max_rect(screen.shrink2(vec2(MARGIN, 20.0))), |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new("Choose a level").size(28.0));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Back (Esc)").clicked() || pressed(ui, Key::Escape) {
                    desk.go(Route::Title);
                }
                let total: usize = stars.iter().map(|&stars| usize::from(stars)).sum();
                ui.label(RichText::new(format!("{total} of {} stars  ", 3 * LEVELS.len())).size(17.0).color(AMBER));
            });
        });
    });

    let room = Rect::from_min_max(screen.min + vec2(MARGIN, 66.0), screen.max - vec2(MARGIN, 16.0));
    let (columns, rows) = (2 * LEVELS_A_CHAPTER, CHAPTERS.len().div_ceil(2) as f32);
    let width = ((room.width() - GUTTER) / columns as f32).min((room.height() / rows - HEADING - CAPTION) * 1.5);
    let corner = room.left_top() + vec2((room.width() - GUTTER - width * columns as f32) / 2.0, 0.0);
    let next = stars.iter().position(|&stars| stars == 0).unwrap_or(0);
    for (number, level) in LEVELS.iter().enumerate() {
        let (column, chapter) = (number % columns, number / LEVELS_A_CHAPTER);
        let place = corner
            + vec2(
                width * column as f32 + GUTTER * (chapter % 2) as f32,
                room.height() / rows * (number / columns) as f32 + HEADING,
            );
        if number % LEVELS_A_CHAPTER == 0 {
            ui.painter().text(
                place + vec2(5.0, -4.0),
                Align2::LEFT_BOTTOM,
                CHAPTERS[chapter],
                FontId::proportional(16.0),
                CYAN,
            );
        }
        let picture = Rect::from_min_size(place, vec2(width, width / 1.5)).shrink(3.0);
        let card = picture.with_max_y(picture.max.y + CAPTION);
        let response = ui.interact(card, egui::Id::new(("level", number)), egui::Sense::click());
        if number == next && ui.memory(|memory| memory.focused().is_none()) {
            response.request_focus();
        }
        let lit = response.has_focus() || response.hovered();
        ui.painter().rect_stroke(card, 7.0, if lit { (2.0, CYAN) } else { (1.0, EDGE) }, egui::StrokeKind::Inside);
        let pen = &mut Pen::new(ui, &mut desk.canvas, View::fit(level.scene.bounds(), picture, 6.0));
        pieces::still_life(pen, &level.scene);
        level.scene.all_balls().for_each(|ball| pen.ball(ball.position, ball.radius, VIOLET));
        let font = FontId::proportional((width / 10.5).min(14.0));
        ui.painter().text(
            picture.center_bottom() + vec2(0.0, 8.0),
            Align2::CENTER_CENTER,
            &level.scene.title,
            font,
            if lit { TEXT } else { MUTED },
        );
        paint_stars(ui.painter(), card.center_bottom() - vec2(0.0, 15.0), 7.0, stars[number]);
        if response.clicked() {
            desk.go(Route::Level(number));
        }
    }
}

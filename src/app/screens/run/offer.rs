//! The panel beside the table: the three pieces on offer, and what the line would score.

use super::table::{Placing, TableCommand};
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::app::theme::{AMBER, CYAN, Colors, EDGE, MUTED, PANEL, RAISED, TEXT};
use crate::app::view::pieces::Look;
use crate::app::widgets::{self, column, figure, heading, key_hints, name_button};
use crate::rules::run::{Kind, Placed, ROUNDS};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, RichText, Ui, vec2};

/// In points.
const WIDTH: f32 = 290.0;
const CARD_HEIGHT: f32 = 66.0;
const KEYS: [(&str, &str); 5] = [
    ("1 2 3 · ↑ ↓", "choose"),
    ("Mouse · W A S D", "move"),
    ("Wheel · Q E", "turn"),
    ("Right button · ← →", "try an aim"),
    ("Click · Enter", "place it"),
];
const BUTTONS: [(&str, &str); 5] =
    [("↑ ↓", "choose"), ("Stick", "move"), ("LB RB", "turn"), ("← →", "try an aim"), ("A", "place it")];

pub fn plugin(app: &mut App) {
    app.add_systems(Interface, show.in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Table)));
}

fn describe(kind: Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Barrel => ("Barrel", "Two kickers. A ball that rattles between them comes out fast."),
        Kind::Multiplier => ("Multiplier", "A gate. Bricks score once more over for a ball that has passed it."),
        Kind::Tank => ("Tank", "Once a round, twelve sparks at the speed of the ball that lights it."),
        Kind::Splitter => ("Splitter", "A gate that makes three balls of one."),
        Kind::Booster => ("Booster", "A gate that adds half to a ball's speed."),
        Kind::Kicker => ("Kicker", "A long wall whose bounces add speed, and are free."),
        Kind::Refill => ("Refill", "A gate that gives a ball four more bounces."),
    }
}

fn show(mut gui: ResMut<Gui>, placing: Res<Placing>, pad: Res<Pad>, mut commands: MessageWriter<TableCommand>) {
    let run = &placing.run;
    let smashes = placing.preview().into_iter().flat_map(|preview| &preview.smashes);
    let foreseen: u64 = smashes.map(|smash| smash.points).sum();
    gui.lay_out("offer", |ui| {
        column(egui::Panel::left("offer column"), WIDTH).show(ui, |ui| {
            heading(ui, &format!("Round {} of {ROUNDS} · seed {}", run.round, run.seed));
            ui.label(RichText::new("Add a piece").size(25.0));
            for (place, &kind) in placing.offer.iter().enumerate() {
                if offer_card(ui, Placed { kind, ..placing.piece }, kind == placing.piece.kind).clicked() {
                    commands.write(TableCommand::Choose(place));
                }
            }
            ui.columns_const(|[left, right]| {
                figure(left, "Still needed", widgets::points(run.quota().saturating_sub(run.banked)), 21.0, TEXT);
                figure(right, "This line scores", widgets::points(foreseen), 21.0, AMBER);
            });
            ui.with_layout(egui::Layout::bottom_up(egui::Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                if ui.button("Leave for now (Esc)").clicked() {
                    commands.write(TableCommand::Leave);
                }
                ui.add_space(6.0);
                let mut hints = if pad.is_connected { BUTTONS } else { KEYS };
                hints.reverse();
                key_hints(ui, &hints);
            });
        });
    });
}

fn offer_card(ui: &mut Ui, piece: Placed, is_chosen: bool) -> egui::Response {
    let (name, effect) = describe(piece.kind);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CARD_HEIGHT), egui::Sense::click());
    name_button(&response, name);
    let fill = if is_chosen || response.hovered() { RAISED } else { PANEL };
    let edge = if is_chosen { (2.0, CYAN) } else { (1.0, EDGE) };
    let painter = ui.painter();
    painter.rect(rect, 8.0, fill, edge, egui::StrokeKind::Inside);
    let color = Look::of(&piece.barriers()[0].1, Colors::of(default())).color();
    painter.text(rect.min + vec2(12.0, 7.0), Align2::LEFT_TOP, name, FontId::proportional(17.0), color);
    let text = painter.layout(effect.into(), FontId::proportional(12.5), MUTED, rect.width() - 24.0);
    painter.galley(rect.min + vec2(12.0, 29.0), text, MUTED);
    response
}

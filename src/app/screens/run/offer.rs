//! The panel beside the table: the pieces on offer, and what the round asks for.

use super::table::{Placing, TableCommand};
use crate::app::gamepad::Pad;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::Screen;
use crate::app::theme::{AMBER, CYAN, EDGE, MUTED, NIGHT, PANEL, RAISED, TEXT, display};
use crate::app::view::{Easel, Layer, View, pieces};
use crate::app::widgets::{self, COLUMN_MARGIN, column, figure, heading, key_hints, name_button, note};
use crate::physics::geometry::Bounds;
use crate::rules::Preview;
use crate::rules::run::{Kind, Placed, ROUNDS, Run, Twist};
use crate::scene::Xy;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, FontId, Rect, RichText, Ui, vec2};

/// In points.
const WIDTH: f32 = 320.0;
const CARD_HEIGHT: f32 = 80.0;
/// The degrees at which a piece runs in its picture, and the most points to a unit there.
const POSE: f64 = 40.0;
const LARGEST_SCALE: f64 = 0.9;
const KEYS: [(&str, &str); 4] = [
    ("Mouse · W A S D", "move"),
    ("Wheel · Q E", "turn"),
    ("Right button · ← →", "try an aim"),
    ("Click · Enter", "place it"),
];
const BUTTONS: [(&str, &str); 4] =
    [("↑ ↓", "choose"), ("Stick · LB RB", "move · turn"), ("← →", "try an aim"), ("A", "place it")];

/// Where the panel and its pictures are. They are drawn as the board is, which lies under egui, so the panel is clear.
#[derive(Resource)]
struct Layout {
    panel: Rect,
    pictures: Vec<(Rect, Kind)>,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Layout { panel: Rect::NOTHING, pictures: Vec::new() });
    app.add_systems(Interface, show.in_set(InterfaceSystems::Panels).run_if(in_state(Screen::Table)));
    app.add_systems(Update, draw.in_set(Layer::Front).run_if(in_state(Screen::Table)));
}

fn show(
    (mut gui, mut layout): (ResMut<Gui>, ResMut<Layout>),
    (placing, pad): (Res<Placing>, Res<Pad>),
    mut commands: MessageWriter<TableCommand>,
) {
    let run = &placing.run;
    let foreseen = placing.preview().map_or(0, Preview::points);
    *layout = Layout { panel: gui.free.with_max_x(gui.free.min.x + WIDTH), pictures: Vec::new() };
    gui.lay_out("offer", |ui| {
        let clear = egui::Frame::new().inner_margin(COLUMN_MARGIN);
        column(egui::Panel::left("offer column"), WIDTH).frame(clear).show(ui, |ui| {
            heading(ui, &format!("Round {} of {ROUNDS} · add a piece", run.round));
            note(ui, "Each piece that a ball touches adds one to its multiplier.");
            for (place, &kind) in placing.offer.iter().enumerate() {
                let card = offer_card(ui, place, kind, place == placing.choice());
                layout.pictures.push((card.rect.with_max_x(card.rect.min.x + CARD_HEIGHT).shrink(4.0), kind));
                if card.clicked() {
                    commands.write(TableCommand::Choose(place));
                }
            }
            let move_one = egui::Button::new("Move a piece instead (4)").selected(placing.moved.is_some());
            if !run.table.is_empty() && ui.add(move_one).clicked() {
                commands.write(TableCommand::ChooseOwn);
            }
            ui.columns_const(|[left, right]| {
                figure(left, "Quota", widgets::points(run.quota()), 20.0, TEXT);
                figure(right, "Scores at least", widgets::points(foreseen), 20.0, AMBER);
            });
            rules(ui, run);
            ui.with_layout(egui::Layout::bottom_up(egui::Align::Min), |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if ui.button("Leave for now (Esc)").clicked() {
                    commands.write(TableCommand::Leave);
                }
                ui.add_space(4.0);
                let mut hints = if pad.is_connected { BUTTONS } else { KEYS };
                hints.reverse();
                key_hints(ui, &hints);
            });
        });
    });
}

fn rules(ui: &mut Ui, run: &Run) {
    if run.twist() != Twist::Plain {
        note(ui, format!("Now: {}", run.twist().describe()));
    }
    if let Some(twist) = run.coming_twist() {
        ui.label(RichText::new(format!("Next round: {}", twist.describe())).color(AMBER));
    }
}

fn offer_card(ui: &mut Ui, place: usize, kind: Kind, is_chosen: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CARD_HEIGHT), egui::Sense::click());
    name_button(&response, kind.name());
    let words = rect.with_min_x(rect.min.x + CARD_HEIGHT);
    let painter = ui.painter();
    if is_chosen || response.hovered() {
        painter.rect_filled(words, 8.0, RAISED);
    }
    painter.rect_stroke(rect, 8.0, if is_chosen { (2.0, CYAN) } else { (1.0, EDGE) }, egui::StrokeKind::Inside);
    painter.text(words.min + vec2(8.0, 5.0), Align2::LEFT_TOP, kind.name(), display(17.0), TEXT);
    painter.text(words.right_top() + vec2(-9.0, 7.0), Align2::RIGHT_TOP, place + 1, FontId::proportional(13.0), MUTED);
    let text = painter.layout(kind.effect().into(), FontId::proportional(12.5), MUTED, words.width() - 16.0);
    painter.galley(words.min + vec2(8.0, 28.0), text, MUTED);
    response
}

fn draw(mut easel: Easel, layout: Res<Layout>) {
    easel.pen().canvas.rectangle(layout.panel, PANEL.into());
    for &(rect, kind) in &layout.pictures {
        let piece = Placed { kind, center: Xy::default(), degrees: POSE };
        let parts = piece.parts();
        let anchors = parts.links.iter().filter_map(|link| Some(Bounds::around(link.anchor?.0, 0.0)));
        let bounds: Bounds = piece.footprint().iter().map(|wall| wall.bounds()).chain(anchors).collect();
        let fitted = View::fit(bounds, rect, 10.0);
        let pen = &mut easel.pen_for(View { scale: fitted.scale.min(LARGEST_SCALE), ..fitted });
        pen.canvas.rectangle(rect, NIGHT.into());
        pieces::level_at_rest(pen, &parts);
    }
}

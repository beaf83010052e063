//! The split view: a pane for each collision test, and a table of how they fare.

use crate::app::board::{BoardState, Tests};
use crate::app::gui::Gui;
use crate::app::theme::{CORAL, EDGE, GREEN, MUTED, TEXT};
use crate::app::view::View;
use crate::app::widgets::{note, points, short};
use crate::physics::{self, Method};
use crate::rules::Play;
use bevy_egui::egui::{self, Rect, RichText, Ui, vec2};

/// In points: the strip for a pane's name, and the room around its scene in which balls are seen to escape.
const CAPTION: f32 = 26.0;
const MARGIN: f32 = 20.0;

/// The board's, the two twins', and the table's.
pub fn quarters(rect: Rect) -> [Rect; 4] {
    let corners = [vec2(0.0, 0.0), vec2(0.5, 0.0), vec2(0.0, 0.5), vec2(0.5, 0.5)];
    corners.map(|corner| Rect::from_min_size(rect.lerp_inside(corner), rect.size() / 2.0))
}

pub fn view(quarter: Rect, board: &BoardState) -> View {
    View::fit(board.readings.bounds, quarter.with_min_y(quarter.min.y + CAPTION).shrink(6.0), MARGIN - 6.0)
}

struct Entrant<'a> {
    state: &'a physics::World,
    play: &'a Play,
    tests: Tests,
}

impl Entrant<'_> {
    fn name(&self) -> String {
        let settings = self.state.settings();
        match settings.method {
            Method::Sweep | Method::BruteForce => "Sweep".into(),
            Method::Naive => "Naive".into(),
            Method::Substeps => format!("Naive × {}", settings.substeps),
        }
    }
}

pub fn show(gui: &mut Gui, rect: Rect, board: &BoardState) {
    let own = Entrant { state: &board.physics, play: &board.play, tests: board.readings.tests };
    let twins = board.twins.iter();
    let twins = twins.map(|twin| Entrant {
        state: &twin.replay.rollout.state,
        play: &twin.replay.rollout.play,
        tests: twin.tests,
    });
    let entrants: Vec<Entrant> = std::iter::once(own).chain(twins).collect();
    let quarters = quarters(rect);
    gui.lay_out("compare", |ui| {
        ui.painter().hline(rect.x_range(), rect.center().y, (1.0, EDGE));
        ui.painter().vline(rect.center().x, rect.y_range(), (1.0, EDGE));
        for (entrant, quarter) in entrants.iter().zip(quarters) {
            let at = quarter.center_top() + vec2(0.0, 8.0);
            ui.painter().text(at, egui::Align2::CENTER_TOP, entrant.name(), egui::FontId::proportional(18.0), TEXT);
        }
        table(&mut ui.new_child(egui::UiBuilder::new().max_rect(quarters[3].shrink(24.0))), &entrants, board);
    });
}

fn table(ui: &mut Ui, entrants: &[Entrant], board: &BoardState) {
    let large = |text: String, color| RichText::new(text).size(19.0).color(color);
    let fault = |count: usize| large(points(count as u64), if count == 0 { GREEN } else { CORAL });
    egui::Grid::new("compared").spacing([14.0, 9.0]).min_col_width(62.0).show(ui, |ui| {
        for name in ["", "Tests a frame", "Tunnelled", "Escaped"] {
            note(ui, name);
        }
        ui.end_row();
        for entrant in entrants {
            let name = ui.label(large(entrant.name(), TEXT)).id;
            ui.label(large(points(entrant.tests.0.unwrap_or(0.0).round() as u64), TEXT)).labelled_by(name);
            ui.label(fault(entrant.play.tunnelled)).labelled_by(name);
            ui.label(fault(entrant.play.escaped(entrant.state))).labelled_by(name);
            ui.end_row();
        }
    });
    let stats = board.readings.stats;
    let (speed, radius) = (short(stats.speed), short(stats.radius));
    ui.add_space(10.0);
    ui.label(format!("A typical ball moves {speed} a frame, and its radius is {radius}."));
    let text = "A ball can tunnel once one step is longer than its radius: each × is a centre that went through a wall. \
        Raise Speed to see it.";
    ui.label(RichText::new(text).size(13.0).color(MUTED));
}

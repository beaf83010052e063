//! A line of news over every screen.

use super::gui::{Gui, Interface, InterfaceSystems};
use super::theme::{CORAL, GREEN, PANEL};
use bevy::prelude::*;
use bevy_egui::egui;

/// Seconds that good news stays on screen. Bad news stays until it is dismissed.
const GOOD_NEWS_SECONDS: f64 = 5.0;
/// In points.
const WIDTH: f32 = 560.0;

struct Notice {
    text: String,
    seconds_left: Option<f64>,
}

#[derive(Resource, Default)]
pub struct Notices(Option<Notice>);

impl Notices {
    pub fn tell(&mut self, text: impl ToString) {
        self.0 = Some(Notice { text: text.to_string(), seconds_left: Some(GOOD_NEWS_SECONDS) });
    }

    pub fn warn(&mut self, text: impl ToString) {
        self.0 = Some(Notice { text: text.to_string(), seconds_left: None });
    }

    pub fn clear(&mut self) {
        self.0 = None;
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Notices>();
    app.add_systems(Interface, show.after(InterfaceSystems::Board));
    app.add_systems(Interface, dismiss_on_escape.in_set(InterfaceSystems::Begin));
}

/// Bad news takes the key before any screen does, unless a card is open.
fn dismiss_on_escape(gui: Res<Gui>, mut notices: ResMut<Notices>) {
    let is_bad = notices.0.as_ref().is_some_and(|notice| notice.seconds_left.is_none());
    let has_card = gui.context.memory(|memory| memory.top_modal_layer().is_some());
    if is_bad && !has_card && gui.context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape))
    {
        notices.clear();
    }
}

fn show(gui: Res<Gui>, mut notices: ResMut<Notices>) {
    // It would lie over a menu.
    let Some(notice) = notices.0.as_mut().filter(|_| !egui::Popup::is_any_open(&gui.context)) else { return };
    let is_good = notice.seconds_left.is_some();
    let area =
        egui::Area::new("notice".into()).order(egui::Order::Tooltip).anchor(egui::Align2::CENTER_TOP, [0.0, 52.0]);
    let edge = if is_good { GREEN } else { CORAL };
    let frame = egui::Frame::new().fill(PANEL).stroke((1.0, edge)).corner_radius(9).inner_margin(12);
    let mut is_over = false;
    area.default_width(WIDTH).show(&gui.context, |ui| {
        frame.show(ui, |ui| {
            ui.set_max_width(WIDTH);
            ui.add(egui::Label::new(&notice.text).wrap());
            is_over = !is_good && ui.button("Dismiss").clicked();
        });
    });
    if let Some(left) = &mut notice.seconds_left {
        *left -= gui.seconds;
        is_over = *left < 0.0;
        gui.context.request_repaint();
    }
    if is_over {
        notices.clear();
    }
}

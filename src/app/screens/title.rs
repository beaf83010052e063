//! The title screen: the logo and the menu, beside the game's best shot.

use super::settings::SettingsCard;
use super::showcase;
use crate::app::board::Readings;
use crate::app::files::{Document, FileCommand, Intent, ProgressFile};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::library::LEVELS;
use crate::app::navigation::{Go, Screen};
use crate::app::notices::Notices;
use crate::app::theme::{AMBER, CORAL, CYAN, MUTED, TEXT};
use crate::app::view::{Easel, Inked, Layer, View, Viewport};
use crate::app::widgets::{self, note};
use crate::physics::geometry::{Arc, Bounds};
use bevy::math::dvec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, Rect, RichText, pos2, vec2};
use std::f64::consts::PI;

/// The name of the level that plays beside the menu.
const SHOWN: &str = "keep";
/// In points.
const MENU_WIDTH: f32 = 300.0;

#[derive(Clone, Copy)]
enum TitleItem {
    Screen(Screen),
    Create,
    Settings,
    Quit,
}

const ITEMS: [(&str, TitleItem); 7] = [
    ("Play", TitleItem::Screen(Screen::Levels)),
    ("The run", TitleItem::Screen(Screen::Run)),
    ("Create", TitleItem::Create),
    ("Sandbox", TitleItem::Screen(Screen::Sandbox)),
    ("Learn the physics", TitleItem::Screen(Screen::Lesson)),
    ("Settings", TitleItem::Settings),
    ("Quit", TitleItem::Quit),
];

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Screen::Title), enter);
    app.add_systems(OnExit(Screen::Title), showcase::end);
    let systems = (frame, menu, report_fault).chain().in_set(InterfaceSystems::Panels);
    app.add_systems(Interface, systems.run_if(in_state(Screen::Title)));
    app.add_systems(Update, draw_logo.in_set(Layer::Screen).run_if(in_state(Screen::Title)));
}

fn enter(world: &mut World) {
    let level = LEVELS.iter().find(|level| level.name == SHOWN).unwrap_or(&LEVELS[0]);
    showcase::begin(world, level.scene.clone());
}

fn logo_rect(screen: Rect) -> Rect {
    Rect::from_min_size(pos2(0.07 * screen.width(), screen.center().y - 275.0), vec2(MENU_WIDTH, 100.0))
}

fn frame(gui: Res<Gui>, readings: Res<Readings>, mut viewport: ResMut<Viewport>) {
    let beside_menu = gui.free.with_min_x(logo_rect(gui.free).max.x + 50.0);
    viewport.view = View::fit(readings.bounds, beside_menu, 36.0);
}

fn menu(mut gui: ResMut<Gui>, saved: Res<ProgressFile>, document: Res<Document>, mut commands: Commands) {
    let rect = Rect::from_min_size(logo_rect(gui.free).left_bottom() + vec2(0.0, 4.0), vec2(MENU_WIDTH, 500.0));
    let chosen = gui.lay_out("title", |ui| {
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new("Every bounce is faster.").size(21.0).color(MUTED));
        ui.add_space(16.0);
        let chosen = widgets::menu(ui, &ITEMS);
        note(ui, format!("{} · best run {}", saved.progress.star_count(), widgets::points(saved.progress.run_best)));
        chosen
    });
    match chosen {
        Some(TitleItem::Screen(screen)) => _ = commands.write_message(Go::To(screen)),
        Some(TitleItem::Create) if document.scene().level.is_some() => {
            _ = commands.write_message(Go::To(Screen::Editor))
        }
        Some(TitleItem::Create) => _ = commands.write_message(FileCommand::Request(Intent::NewLevel)),
        Some(TitleItem::Settings) => commands.init_resource::<SettingsCard>(),
        Some(TitleItem::Quit) => _ = commands.write_message(FileCommand::Request(Intent::Quit)),
        None => {}
    }
}

fn report_fault(gui: Res<Gui>, viewport: Res<Viewport>, mut saved: ResMut<ProgressFile>, mut notices: ResMut<Notices>) {
    let Some(fault) = saved.fault.clone() else { return };
    let foot = viewport.view.rect.center_bottom() - vec2(0.0, 24.0);
    egui::Area::new("fault".into()).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(foot).show(&gui.context, |ui| {
        egui::Frame::window(ui.style()).inner_margin(14).show(ui, |ui| {
            ui.set_width(460.0);
            ui.label(RichText::new(fault).color(CORAL));
            if ui.button("Keep it under another name, and start afresh").clicked() {
                match saved.set_aside() {
                    Ok(kept) => notices.tell(format!("It is kept as {}", kept.display())),
                    Err(error) => notices.warn(error),
                }
            }
        });
    });
}

/// The name in strokes, with a ball for its O.
fn draw_logo(mut easel: Easel) {
    let letters = Bounds::between(dvec2(-4.0, -10.0), dvec2(344.0, 70.0));
    let view = View::fit(letters, logo_rect(easel.gui.context.viewport_rect()), 0.0);
    let mut pen = easel.pen_for(view);
    let (width, ink) = (pen.points(8.0), TEXT.glowing(3.0));
    pen.arc(Arc { center: dvec2(30.0, 30.0), radius: 30.0, start: 0.27 * PI, span: 1.46 * PI }, width, ink);
    pen.arc(Arc { center: dvec2(159.0, 43.0), radius: 17.0, start: -0.5 * PI, span: PI }, width, ink);
    let strokes: [(&[[f64; 2]], _); 4] = [
        (&[[68.0, 0.0], [96.0, 60.0], [124.0, 0.0]], CYAN),
        (&[[144.0, 0.0], [144.0, 60.0], [159.0, 60.0]], TEXT),
        (&[[159.0, 26.0], [178.0, 0.0]], TEXT),
        (&[[278.0, 0.0], [278.0, 60.0], [309.0, 14.0], [340.0, 60.0], [340.0, 0.0]], TEXT),
    ];
    for (corners, color) in strokes {
        for side in corners.windows(2) {
            pen.line(side[0].into(), side[1].into(), width, color.glowing(3.0));
        }
    }
    pen.ball(dvec2(226.0, 30.0), 33.0, AMBER.glowing(26.0));
}

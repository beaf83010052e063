//! The lesson as a screen: going from step to step, and dragging handles.

use super::sheet::{Knobs, Sheet};
use super::steps::STEPS;
use super::{code, panel, picture};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::input::{bind, key};
use crate::app::navigation::{Go, Screen};
use crate::app::view::{Easel, Layer, View, Viewport};
use crate::app::widgets;
use crate::physics::geometry::Bounds;
use bevy::math::{DVec2, dvec2};
use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Rect, vec2};

const PICTURE: Bounds = Bounds { min: DVec2::ZERO, max: dvec2(640.0, 440.0) };
/// Handles snap to this many units, so that parallel and zero length can be reached exactly.
const SNAP: f64 = 10.0;
/// In points.
const HANDLE_SIZE: f32 = 26.0;

#[derive(Resource)]
struct Lesson {
    step: usize,
    /// The handles and sliders of each step of the lesson.
    knobs: Vec<Knobs>,
    /// The handle that the pointer is on.
    held: Option<usize>,
}

impl Default for Lesson {
    fn default() -> Self {
        Self { step: 0, knobs: STEPS.iter().map(|step| Knobs::new(step.handles)).collect(), held: None }
    }
}

#[derive(Message, Clone, Copy)]
enum LessonCommand {
    Menu,
    Back,
    Next,
    /// As `Next`, but it stays on the last page, since its key repeats.
    TurnPage,
    Step(usize),
    Reset,
}

pub fn plugin(app: &mut App) {
    use LessonCommand::*;
    app.init_resource::<Lesson>().init_resource::<Sheet>().add_message::<LessonCommand>();
    app.add_systems(
        OnEnter(Screen::Lesson),
        (|mut lesson: ResMut<Lesson>| *lesson = Lesson::default(), work_out).chain(),
    );
    let interface = (
        bind([(key(Key::Escape), Menu), (key(Key::PageUp), Back), (key(Key::PageDown), Next)]),
        bind([(key(Key::ArrowLeft), Back), (key(Key::ArrowRight), TurnPage)]),
        bar.in_set(InterfaceSystems::Bar),
        side.in_set(InterfaceSystems::Panels),
        drag_handles.in_set(InterfaceSystems::Pointer),
        (obey, work_out).chain().in_set(InterfaceSystems::Obey),
    );
    app.add_systems(Interface, interface.run_if(in_state(Screen::Lesson)));
    app.add_systems(Update, draw.in_set(Layer::Screen).run_if(in_state(Screen::Lesson)));
}

fn bar(mut gui: ResMut<Gui>, lesson: Res<Lesson>, mut commands: MessageWriter<LessonCommand>) {
    let mut offer = |button: egui::Response, help: &str, command| {
        if button.on_hover_text(help).clicked() {
            commands.write(command);
        }
    };
    gui.lay_out("lesson bar", |ui| {
        widgets::bar(ui, |ui| {
            offer(ui.button("Menu"), "Esc", LessonCommand::Menu);
            ui.separator();
            offer(ui.add_enabled(lesson.step > 0, egui::Button::new("Back")), "←", LessonCommand::Back);
            for (number, step) in STEPS.iter().enumerate() {
                let button = egui::Button::new((number + 1).to_string()).selected(number == lesson.step);
                offer(ui.add(button.min_size(vec2(30.0, 0.0))), step.title, LessonCommand::Step(number));
            }
            let is_last = lesson.step + 1 == STEPS.len();
            offer(ui.button(if is_last { "Try it in the sandbox" } else { "Next" }), "→", LessonCommand::Next);
            ui.separator();
            offer(ui.button("Reset this step"), "Put its handles and sliders back", LessonCommand::Reset);
        });
    });
}

fn side(mut gui: ResMut<Gui>, mut lesson: ResMut<Lesson>, sheet: Res<Sheet>) {
    let Lesson { step, knobs, .. } = &mut *lesson;
    gui.lay_out("lesson", |ui| {
        panel::show(ui, *step, &mut knobs[*step], &sheet);
        match STEPS[*step].code {
            [] => code::page(ui),
            functions => code::strip(ui, functions),
        }
    });
}

fn drag_handles(mut gui: ResMut<Gui>, mut lesson: ResMut<Lesson>, mut viewport: ResMut<Viewport>) {
    let Lesson { step, knobs, held } = &mut *lesson;
    let view = View::fit(PICTURE, gui.free, 24.0);
    viewport.view = view;
    *held = None;
    gui.lay_out("handles", |ui| {
        for (number, handle) in knobs[*step].handles.iter_mut().enumerate() {
            let rect = Rect::from_center_size(view.to_screen(*handle), egui::Vec2::splat(HANDLE_SIZE));
            let response = ui.interact(rect, egui::Id::new(("handle", number)), egui::Sense::DRAG);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                *handle = ((view.to_world(pointer) / SNAP).round() * SNAP).clamp(PICTURE.min, PICTURE.max);
            }
            if response.hovered() || response.dragged() {
                *held = Some(number);
            }
            response.on_hover_cursor(egui::CursorIcon::Grab);
        }
    });
}

fn obey(mut commands: MessageReader<LessonCommand>, mut lesson: ResMut<Lesson>, mut go: MessageWriter<Go>) {
    let Lesson { step, knobs, .. } = &mut *lesson;
    for command in commands.read() {
        match *command {
            LessonCommand::Menu => _ = go.write(Go::To(Screen::Title)),
            LessonCommand::Back => *step = step.saturating_sub(1),
            LessonCommand::Next if *step + 1 == STEPS.len() => _ = go.write(Go::To(Screen::Sandbox)),
            LessonCommand::Next => *step += 1,
            LessonCommand::TurnPage => *step = (*step + 1).min(STEPS.len() - 1),
            LessonCommand::Step(number) => *step = number,
            LessonCommand::Reset => knobs[*step] = Knobs::new(STEPS[*step].handles),
        }
    }
}

fn work_out(lesson: Res<Lesson>, mut sheet: ResMut<Sheet>) {
    *sheet = (STEPS[lesson.step].draw)(&lesson.knobs[lesson.step]);
}

fn draw(mut easel: Easel, lesson: Res<Lesson>, sheet: Res<Sheet>) {
    if !STEPS[lesson.step].handles.is_empty() {
        easel.footer("Drag the white handles");
    }
    let pen = &mut easel.pen();
    for (figure, color) in &sheet.marks {
        picture::draw(pen, figure, *color);
    }
    for (number, &handle) in lesson.knobs[lesson.step].handles.iter().enumerate() {
        picture::handle(pen, handle, lesson.held == Some(number));
    }
}

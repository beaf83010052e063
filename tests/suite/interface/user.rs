//! A simulated user at the app, with a home folder of their own.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_egui::egui::accesskit::{Node, NodeId, Role};
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, pos2};
use carom::app::{self, DialogAnswer, Document, Host, Photo, ProgressFile, Screen, Viewport};
use carom::rules::{Game, Play};
use carom::scene::Scene;
use carom::{Ball, Physics, PhysicsId, Position, Wall};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// After this long, what is waited for is taken never to come.
const GIVE_UP: Duration = Duration::from_secs(120);

pub struct User {
    pub app: App,
    pub home: Arc<TempDir>,
    /// The system's dialogs that have been asked for. None is answered until a test does it.
    pub dialogs: Arc<Mutex<Vec<DialogAnswer>>>,
    pub has_focus: bool,
    context: egui::Context,
    events: Vec<Event>,
    widgets: Vec<(NodeId, Node)>,
    frames: u32,
}

impl User {
    pub fn at_title() -> Self {
        Self::start(Arc::new(tempfile::tempdir().unwrap()), None)
    }

    /// In the sandbox, with this text open as `scene.toml`.
    pub fn with_file(text: &str) -> Self {
        let home = Arc::new(tempfile::tempdir().unwrap());
        let path = home.path().join("scene.toml");
        std::fs::write(&path, text).unwrap();
        Self::start(home, Some(Document::open(&path).unwrap()))
    }

    /// Ends the app with no warning, and starts it again.
    pub fn restart(self) -> Self {
        let home = self.home.clone();
        drop(self);
        Self::start(home, None)
    }

    pub fn second_window(&self) -> Self {
        Self::start(self.home.clone(), None)
    }

    fn start(home: Arc<TempDir>, document: Option<Document>) -> Self {
        let context = egui::Context::default();
        context.enable_accesskit();
        let dialogs = Arc::<Mutex<Vec<DialogAnswer>>>::default();
        let asked = dialogs.clone();
        let host = Host {
            data_folder: Some(home.path().join("data")),
            wake: Arc::new(|| {}),
            open_dialog: Box::new(move |_| asked.lock().unwrap().push_mut(DialogAnswer::default()).clone()),
            photograph,
        };
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin)).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        app::add_to(&mut app, context.clone(), host, document);
        let mut user =
            Self { app, home, dialogs, has_focus: true, context, events: Vec::new(), widgets: Vec::new(), frames: 0 };
        user.wait(4);
        user
    }

    /// Lets this many frames be drawn.
    pub fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frames += 1;
            self.context.begin_pass(egui::RawInput {
                screen_rect: Some(Rect::from_min_max(Pos2::ZERO, pos2(1280.0, 720.0))),
                time: Some((FRAME * self.frames).as_secs_f64()),
                events: std::mem::take(&mut self.events),
                focused: self.has_focus,
                ..default()
            });
            self.app.update();
            let world = self.app.world_mut();
            for mut gamepad in world.query::<&mut Gamepad>().iter_mut(world) {
                gamepad.digital_mut().clear();
            }
            let mut output = self.context.end_pass();
            output.textures_delta.clear();
            self.widgets = output.platform_output.accesskit_update.unwrap().nodes;
            assert!(self.app.should_exit().is_none_or(|exit| exit.is_success()));
            if self.has_quit() {
                return;
            }
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < GIVE_UP, "it never happened; on screen: {:?}", self.texts());
            self.wait(1);
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(|user| user.sees(text));
        self.wait(3);
    }

    fn send(&mut self, event: Event) {
        self.events.push(event);
        self.wait(1);
    }

    // What there is to see.

    pub fn texts(&self) -> Vec<&str> {
        self.widgets.iter().filter_map(|(_, node)| text_of(node)).collect()
    }

    /// Whether any widget's text contains this.
    pub fn sees(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    #[track_caller]
    pub fn assert_sees(&self, text: &str) {
        assert!(self.sees(text), "`{text}` is not among {:?}", self.texts());
    }

    /// The first, in reading order, of the widgets that a label with this text names.
    #[track_caller]
    fn named_by(&self, label: &str, roles: &[Role]) -> &Node {
        let is_label =
            |id: &NodeId| self.widgets.iter().any(|(other, node)| other == id && text_of(node) == Some(label));
        let nodes = self.widgets.iter().map(|(_, node)| node);
        let named = nodes.filter(|node| roles.contains(&node.role()) && node.labelled_by().iter().any(is_label));
        let first = named.min_by_key(|node| (rect_of(node).min.y as i32, rect_of(node).min.x as i32));
        first.unwrap_or_else(|| panic!("no field `{label}` among {:?}", self.texts()))
    }

    #[track_caller]
    pub fn figure(&self, label: &str) -> &str {
        text_of(self.named_by(label, &[Role::Label])).unwrap()
    }

    #[track_caller]
    pub fn slider(&self, label: &str) -> f64 {
        self.named_by(label, &[Role::Slider]).numeric_value().unwrap()
    }

    /// All that a label names, from left to right.
    pub fn figures(&self, label: &str) -> Vec<&str> {
        let is_label =
            |id: &NodeId| self.widgets.iter().any(|(other, node)| other == id && text_of(node) == Some(label));
        let mut nodes: Vec<&Node> = self.widgets.iter().map(|(_, node)| node).collect();
        nodes.retain(|node| node.labelled_by().iter().any(is_label));
        nodes.sort_by_key(|node| rect_of(node).min.x as i32);
        nodes.into_iter().filter_map(text_of).collect()
    }

    /// The text of the widget that has the keyboard.
    pub fn focus(&self) -> &str {
        let focused = self.context.memory(|memory| memory.focused()).unwrap().accesskit_id();
        self.widgets.iter().find(|(id, _)| *id == focused).and_then(|(_, node)| text_of(node)).unwrap()
    }

    pub fn view(&self) -> Viewport {
        Viewport { view: self.app.world().resource::<Viewport>().view, area: None }
    }

    #[track_caller]
    pub fn rect(&self, text: &str) -> Rect {
        self.widgets.iter().find(|(_, node)| text_of(node) == Some(text)).map(|(_, node)| rect_of(node)).unwrap()
    }

    pub fn play(&self) -> &Play {
        self.app.world().resource()
    }

    pub fn game(&self) -> &Game {
        self.app.world().resource::<Play>().game.as_ref().unwrap()
    }

    pub fn screen(&self) -> Screen {
        *self.app.world().resource::<State<Screen>>().get()
    }

    pub fn has_quit(&self) -> bool {
        self.app.should_exit().is_some()
    }

    pub fn wants_to_draw(&self) -> bool {
        self.context.has_requested_repaint()
    }

    pub fn physics(&self) -> &Physics {
        self.app.world().resource()
    }

    /// As the app's own entities have them, in order of number.
    pub fn ball_positions(&mut self) -> Vec<DVec2> {
        let mut balls = self.app.world_mut().query_filtered::<(&PhysicsId, &Position), With<Ball>>();
        let mut balls: Vec<_> = balls.iter(self.app.world()).collect();
        balls.sort_by_key(|(id, _)| id.ball());
        balls.into_iter().map(|(_, position)| position.0).collect()
    }

    pub fn wall_count(&mut self) -> usize {
        self.app.world_mut().query::<&Wall>().iter(self.app.world()).count()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    /// Presses Ctrl+S, and reads `scene.toml`.
    #[track_caller]
    pub fn save(&mut self) -> Scene {
        self.chord(Modifiers::COMMAND, Key::S);
        crate::scene(&self.read("scene.toml"))
    }

    pub fn saved_progress(&self) -> ProgressFile {
        ProgressFile::open(Some(self.path("data/progress.toml")))
    }

    // The keyboard.

    /// Sent again while the key is down, it is a repeat.
    pub fn key_down(&mut self, key: Key) {
        self.send(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE });
    }

    pub fn key_up(&mut self, key: Key) {
        self.send(Event::Key { key, physical_key: None, pressed: false, repeat: false, modifiers: Modifiers::NONE });
    }

    /// Holds the key that has one letter on it, in the place where a US keyboard has another.
    pub fn hold_in_place_of(&mut self, key: Key, place: Key, frames: u32) {
        for pressed in [true, false] {
            self.send(Event::Key {
                key,
                physical_key: Some(place),
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            });
            self.wait(frames - 1);
        }
    }

    pub fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.send(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
        self.key_up(key);
        self.wait(3);
    }

    /// Replaces what is in the field with this label, and presses Enter.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.press(Key::Enter);
    }

    #[track_caller]
    pub fn type_in(&mut self, label: &str, text: &str) {
        self.click_point(rect_of(self.named_by(label, &[Role::SpinButton, Role::TextInput])).center());
        self.chord(Modifiers::COMMAND, Key::A);
        self.send(Event::Text(text.into()));
    }

    // The pointer.

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.send(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
    }

    fn click_point(&mut self, point: Pos2) {
        self.send(Event::PointerMoved(point));
        self.button(point, true);
        self.button(point, false);
        self.wait(4);
    }

    /// Clicks the button, check box or list with this text. A menu entry's shortcut may be left out.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let is_it =
            |text: &str| text == label || text.strip_prefix(label).is_some_and(|rest| rest.starts_with(" Ctrl+"));
        let mut controls = self
            .widgets
            .iter()
            .map(|(_, node)| node)
            .filter(|node| !matches!(node.role(), Role::Label | Role::TextRun));
        let control = controls.find(|node| text_of(node).is_some_and(is_it));
        let control = control.unwrap_or_else(|| panic!("no button `{label}` among {:?}", self.texts()));
        self.click_point(rect_of(control).center());
    }

    /// Clicks the check box that this label names.
    pub fn tick(&mut self, label: &str) {
        self.click_point(rect_of(self.named_by(label, &[Role::CheckBox])).center());
    }

    /// Picks one of the editor's tools, from whichever page it is on.
    pub fn choose_tool(&mut self, name: &str) {
        for page in ["Game pieces", "Scene tools"] {
            if !self.texts().contains(&name) {
                self.click(page);
            }
        }
        // The scene's title may be the same, so it is sought among the buttons.
        let mut buttons = self.widgets.iter().map(|(_, node)| node).filter(|node| node.role() == Role::Button);
        self.click_point(rect_of(buttons.find(|node| text_of(node) == Some(name)).unwrap()).center());
    }

    /// Clicks this share of the way along the timeline.
    pub fn rewind_to(&mut self, share: f32) {
        let (_, rail) = self.widgets.iter().find(|(_, node)| node.label() == Some("Timeline")).unwrap();
        self.click_point(rect_of(rail).lerp_inside([share, 0.5]));
        self.wait_until(|user| !user.sees("Running on to frame"));
    }

    fn on_screen(&self, place: [f64; 2]) -> Pos2 {
        self.app.world().resource::<Viewport>().view.to_screen(place.into())
    }

    pub fn point_at(&mut self, place: [f64; 2]) {
        self.send(Event::PointerMoved(self.on_screen(place)));
    }

    pub fn click_at(&mut self, place: [f64; 2]) {
        self.click_point(self.on_screen(place));
    }

    /// Presses at the first place, and goes through the rest, a drawn frame to each. It does not let go.
    pub fn carry(&mut self, places: impl IntoIterator<Item = [f64; 2]>) {
        for (step, place) in places.into_iter().enumerate() {
            self.point_at(place);
            if step == 0 {
                self.button(self.on_screen(place), true);
            }
        }
    }

    pub fn let_go(&mut self) {
        self.button(self.context.pointer_latest_pos().unwrap(), false);
        self.wait(2);
    }

    pub fn hold_modifiers(&mut self, modifiers: Modifiers) {
        self.send(Event::ModifiersChanged(modifiers));
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (from, to) = (self.on_screen(from), self.on_screen(to));
        self.send(Event::PointerMoved(from));
        self.button(from, true);
        self.send(Event::PointerMoved(from.lerp(to, 0.5)));
        self.send(Event::PointerMoved(to));
        self.button(to, false);
        self.wait(4);
    }

    // A gamepad, which is plugged in when it is first used.

    pub fn gamepad(&mut self) -> Mut<'_, Gamepad> {
        let world = self.app.world_mut();
        let plugged_in = world.query_filtered::<Entity, With<Gamepad>>().iter(world).next();
        let entity = plugged_in.unwrap_or_else(|| world.spawn(Gamepad::default()).id());
        world.get_mut(entity).unwrap()
    }

    pub fn tap(&mut self, button: GamepadButton) {
        self.gamepad().digital_mut().press(button);
        self.wait(2);
        self.gamepad().digital_mut().release(button);
        self.wait(6);
    }

    /// Holds the stick for this many frames.
    pub fn push_stick(&mut self, axis: GamepadAxis, value: f32, frames: u32) {
        self.gamepad().analog_mut().set(axis, value);
        self.wait(frames);
        self.gamepad().analog_mut().set(axis, 0.0);
        self.wait(4);
    }

    // The system.

    pub fn go_to_another_window(&mut self) {
        self.has_focus = false;
        self.wait(30);
    }

    /// The focus comes in the drawn frame before the press.
    pub fn come_back_by_clicking(&mut self, point: Pos2) {
        self.has_focus = true;
        self.click_point(point);
    }

    pub fn close_window(&mut self) {
        self.app.world_mut().write_message(bevy::window::WindowCloseRequested { window: Entity::PLACEHOLDER });
        self.wait(4);
    }

    pub fn drop_file(&mut self, name: &str) {
        let drop =
            bevy::window::FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: self.path(name) };
        self.app.world_mut().write_message(drop);
        self.wait(4);
    }

    /// Closes the latest of the system's dialogs, with this file in the home folder or with none.
    pub fn answer_dialog(&mut self, name: Option<&str>) {
        self.dialogs.lock().unwrap().pop().expect("a dialog is open").set(name.map(|name| self.path(name))).unwrap();
        self.wait(4);
    }
}

fn text_of(node: &Node) -> Option<&str> {
    node.label().filter(|label| !label.is_empty()).or(node.value())
}

fn rect_of(node: &Node) -> Rect {
    let bounds = node.bounds().unwrap();
    Rect::from_min_max(pos2(bounds.x0 as f32, bounds.y0 as f32), pos2(bounds.x1 as f32, bounds.y1 as f32))
}

/// While it is there, photos are black.
#[derive(Resource)]
pub struct Covered;

/// There is no renderer, so a photo is black, with a white square whose corner is where the first ball is drawn.
fn photograph(world: &mut World) -> Photo {
    let mut image = egui::ColorImage::filled([1280, 720], egui::Color32::BLACK);
    let first = world.resource::<Physics>().balls().next().map_or(DVec2::splat(100.0), |ball| ball.position);
    let at = world.resource::<Viewport>().view.to_screen(first).clamp(Pos2::ZERO, pos2(1270.0, 710.0));
    let side = if world.contains_resource::<Covered>() { 0 } else { 8 };
    for pixel in 0..side * side {
        image[(at.x as usize + pixel % side, at.y as usize + pixel / side)] = egui::Color32::WHITE;
    }
    Arc::new(Some(image).into())
}

//! What the sandbox keeps while it is off screen: its run, its camera and its overlays.

use super::compare;
use crate::app::board::{self, BoardState, Readings, SuspendedBoard};
use crate::app::files::{Document, Opened};
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::navigation::{Go, Screen, shows_document};
use crate::app::render::Panes;
use crate::app::view::overlays::Overlays;
use crate::app::view::{Camera, View, Viewport};
use crate::physics::geometry::Bounds;
use crate::scene::Scene;
use bevy::prelude::*;
use std::sync::{Arc, Weak};

/// Points kept free at the foot of the view, for a line of help.
const FOOTER: f32 = 24.0;

#[derive(Resource, Default)]
pub struct Sandbox {
    /// What the camera fits. It stays put while the scene is edited.
    bounds: Option<Bounds>,
    pub camera: Camera,
    overlays: Overlays,
    suspended: Option<SuspendedBoard>,
    pub shows_plots: bool,
    /// Whether the board, or the shelf, has a run of the open document.
    pub has_run: bool,
    /// The scene with only what has been done to it by hand, and not by the sliders: as this run began, and as it is
    /// now.
    pub handled_at_start: Arc<Scene>,
    pub handled: Arc<Scene>,
    /// Each scene in the undo history, with the version of it that has only the changes made by hand.
    pub once_handled: Vec<(Weak<Scene>, Arc<Scene>)>,
    /// Whether the sliders have made any difference beyond that.
    pub are_sliders_moved: bool,
}

impl Sandbox {
    pub fn fit(&mut self) {
        self.bounds = None;
        self.camera = Camera::default();
    }

    fn drop_run(&mut self) {
        self.suspended = None;
        self.has_run = false;
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Sandbox>().add_observer(show_opened);
    app.add_systems(OnEnter(Screen::Sandbox), enter).add_systems(OnExit(Screen::Sandbox), exit);
    app.add_systems(OnEnter(Screen::Editor), enter_editor);
    app.add_systems(Interface, frame.in_set(InterfaceSystems::View).run_if(shows_document));
}

fn show_opened(
    opened: On<Opened>,
    mut sandbox: ResMut<Sandbox>,
    (screen, document): (Res<State<Screen>>, Res<Document>),
    mut go: MessageWriter<Go>,
) {
    sandbox.drop_run();
    if *opened != Opened::Again {
        sandbox.fit();
    }
    let stays_in_editor = *opened == Opened::Again && *screen == Screen::Editor;
    let is_edited = *opened == Opened::ToEdit || stays_in_editor;
    go.write(match document.as_challenge().filter(|_| *opened == Opened::ToRun) {
        Some(level) => Go::Play(level),
        None => Go::To(if is_edited { Screen::Editor } else { Screen::Sandbox }),
    });
}

fn enter(world: &mut World) {
    world.resource_scope(|world, mut sandbox: Mut<Sandbox>| {
        match sandbox.suspended.take() {
            Some(suspended) => suspended.put_on(world),
            None => {
                world.resource_mut::<Document>().mark_baseline();
                sandbox.handled_at_start = world.resource::<Document>().scene().clone();
                board::load(world, sandbox.handled_at_start.clone());
            }
        }
        sandbox.bounds.get_or_insert(world.resource::<Readings>().bounds);
        sandbox.has_run = true;
        world.insert_resource(sandbox.overlays);
    });
}

fn exit(world: &mut World) {
    world.resource_scope(|world, mut sandbox: Mut<Sandbox>| {
        sandbox.overlays = std::mem::take(&mut *world.resource_mut::<Overlays>());
        if sandbox.has_run {
            sandbox.suspended = Some(SuspendedBoard::take_from(world));
        } else {
            board::clear(world);
        }
    });
}

fn enter_editor(mut sandbox: ResMut<Sandbox>, mut document: ResMut<Document>) {
    sandbox.drop_run();
    document.keep_tuning();
}

fn frame(
    mut gui: ResMut<Gui>,
    mut sandbox: ResMut<Sandbox>,
    (document, board): (Res<Document>, BoardState),
    (mut viewport, mut panes): (ResMut<Viewport>, ResMut<Panes>),
) {
    if !board.twins.is_empty() {
        let whole = gui.free;
        let [own, naive, substeps, _] = compare::quarters(whole);
        compare::show(&mut gui, whole, &board);
        gui.free = own;
        viewport.area = Some(Viewport::listen(&mut gui));
        viewport.view = compare::view(own, &board);
        panes.0 = [naive, substeps].map(|quarter| compare::view(quarter, &board)).into();
        return;
    }
    let area = Viewport::listen(&mut gui);
    let bounds = *sandbox.bounds.get_or_insert_with(|| document.scene().bounds());
    let fitted = View::fit(bounds, area.rect.with_max_y(area.rect.max.y - FOOTER), 18.0);
    viewport.view = sandbox.camera.steer(fitted, &area).covering(area.rect);
    viewport.area = Some(area);
}

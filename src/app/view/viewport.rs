//! Where in the window the scene is, and the order in which it is drawn.

use super::backdrop::Backdrop;
use super::camera::View;
use super::canvas::Canvas;
use super::pen::Pen;
use crate::app::gui::{Gui, Interface, InterfaceSystems};
use crate::app::theme::MUTED;
use crate::scene::Scene;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{self, FontId, Response, Sense, vec2};

/// The screen sets it in each drawn frame.
#[derive(Resource, Default)]
pub struct Viewport {
    pub view: View,
    /// What the pointer does there, if the screen listens.
    pub area: Option<Response>,
}

impl Viewport {
    /// The part of the window that no panel has. Only it hears the pointer, so a click on a panel never reaches the scene.
    pub fn listen(gui: &mut Gui) -> Response {
        gui.lay_out("scene", |ui| ui.interact(ui.max_rect(), "scene area".into(), Sense::CLICK | Sense::DRAG))
    }

    /// Where the pointer is in the world, if it is over the scene.
    pub fn hovered(&self) -> Option<DVec2> {
        Some(self.view.to_world(self.area.as_ref()?.hover_pos()?))
    }
}

/// The backdrop, as a screen sets it.
#[derive(SystemParam)]
pub struct Setting<'w> {
    backdrop: ResMut<'w, Backdrop>,
    gui: Res<'w, Gui>,
}

impl Setting<'_> {
    /// Shows the place in which a level is set. Its scenery moves if it `is_live`, while somebody is there to see.
    pub fn show(&mut self, scene: &Scene, is_live: bool) {
        self.backdrop.place = scene.level.as_ref().map(|level| level.palette);
        if is_live && !self.gui.is_dozing() {
            self.backdrop.seconds += self.gui.seconds;
            self.gui.context.request_repaint();
        }
    }
}

/// In `Update`, from back to front.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Backdrop,
    Walls,
    Trails,
    Balls,
    Hits,
    /// What a screen adds: the launcher, the aim line, the editor's handles.
    Screen,
    Front,
}

#[derive(SystemParam)]
pub struct Easel<'w> {
    pub gui: Res<'w, Gui>,
    pub viewport: Res<'w, Viewport>,
    canvas: ResMut<'w, Canvas>,
}

impl Easel<'_> {
    pub fn pen(&mut self) -> Pen<'_> {
        self.pen_for(self.viewport.view)
    }

    pub fn pen_for(&mut self, view: View) -> Pen<'_> {
        Pen::new(&self.gui.context, &mut self.canvas, view)
    }

    /// A line of help at the foot of the scene.
    pub fn footer(&self, help: &str) {
        let rect = self.viewport.view.rect;
        let painter = self.gui.context.layer_painter(egui::LayerId::background());
        let text = painter.layout(help.into(), FontId::proportional(13.5), MUTED, rect.width() - 24.0);
        painter.galley(rect.center_bottom() - vec2(text.size().x / 2.0, text.size().y + 9.0), text, MUTED);
    }
}

pub fn plugin(app: &mut App) {
    use Layer::*;
    app.init_resource::<super::Backdrop>().init_resource::<Canvas>().init_resource::<Viewport>();
    app.configure_sets(Update, (Backdrop, Walls, Trails, Balls, Hits, Screen, Front).chain());
    app.add_systems(Interface, forget_last_frame.in_set(InterfaceSystems::Begin));
    app.add_systems(Update, begin_canvas.in_set(Backdrop));
}

fn forget_last_frame(mut viewport: ResMut<Viewport>, mut backdrop: ResMut<Backdrop>) {
    backdrop.place = None;
    viewport.area = None;
}

fn begin_canvas(mut easel: Easel) {
    easel.canvas.begin();
}

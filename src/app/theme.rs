//! The palette and the look of the panels.

use crate::scene::{Grade, Palette, Scene};
use bevy_egui::egui::{self, Color32, CornerRadius, FontFamily, FontId, Stroke, TextStyle, vec2};

pub const NIGHT: Color32 = Color32::from_rgb(11, 15, 30);
pub const PANEL: Color32 = Color32::from_rgb(15, 19, 34);
pub const RAISED: Color32 = Color32::from_rgb(32, 41, 68);
pub const EDGE: Color32 = Color32::from_rgb(52, 65, 102);
pub const TEXT: Color32 = Color32::from_rgb(230, 236, 250);
pub const MUTED: Color32 = Color32::from_rgb(152, 166, 200);
pub const WALL: Color32 = Color32::from_rgb(128, 148, 204);
pub const CYAN: Color32 = Color32::from_rgb(80, 205, 250);
pub const GREEN: Color32 = Color32::from_rgb(84, 230, 150);
pub const AMBER: Color32 = Color32::from_rgb(255, 196, 80);
pub const CORAL: Color32 = Color32::from_rgb(255, 102, 120);
pub const VIOLET: Color32 = Color32::from_rgb(190, 150, 255);
pub const ORANGE: Color32 = Color32::from_rgb(255, 140, 60);
/// The colour of what balls can move: jointed walls and springs.
pub const BRASS: Color32 = Color32::from_rgb(226, 184, 130);
pub const BLUE: Color32 = Color32::from_rgb(110, 150, 255);
pub const PINK: Color32 = Color32::from_rgb(255, 120, 225);

/// The colours of a level's floor, walls and bricks.
#[derive(Clone, Copy)]
pub struct Colors {
    pub floor: Color32,
    pub wall: Color32,
    bricks: [Color32; 3],
}

impl Colors {
    pub fn of(palette: Palette) -> Self {
        let rgb = match palette {
            Palette::Night => [0x18_2242, 0x80_94cc, 0x4f_b8f0, 0xe8_5a78, 0xc9_d3ea],
            Palette::Ember => [0x3a_1618, 0xd0_7e62, 0xff_8f5a, 0xc2_3448, 0xdd_cfc8],
            Palette::Lagoon => [0x0c_3238, 0x5c_b8b0, 0x3f_e0c8, 0xf0_6f92, 0xcf_e6e4],
            Palette::Brass => [0x28_2a14, 0xb0_a668, 0xa6_d85c, 0xc2_6a32, 0xdc_dccb],
            Palette::Orchid => [0x2e_1644, 0xb0_84d8, 0xe0_7cf0, 0x6e_62e8, 0xdd_d2ea],
            Palette::Frost => [0x20_3446, 0xb4_d4ec, 0xbc_e6ff, 0xb8_6a5c, 0x9a_a6b8],
        };
        let [floor, wall, glass, stone, steel] = rgb.map(|rgb: u32| {
            let [_, red, green, blue] = rgb.to_be_bytes();
            Color32::from_rgb(red, green, blue)
        });
        Self { floor, wall, bricks: [glass, stone, steel] }
    }

    pub fn of_scene(scene: &Scene) -> Self {
        Self::of(scene.level.as_ref().map(|level| level.palette).unwrap_or_default())
    }

    pub fn brick(self, grade: Grade) -> Color32 {
        self.bricks[grade as usize]
    }
}

/// Scattered, so that neighbours in a grid of balls make no stripes.
#[inline]
pub fn ball_color(number: usize) -> Color32 {
    const BALLS: [Color32; 5] = [CYAN, AMBER, CORAL, GREEN, VIOLET];
    BALLS[((u64::from((number as u32).wrapping_mul(0x9e37_79b9)) * BALLS.len() as u64) >> 32) as usize]
}

/// The colour of a speed in units per sixtieth of a second: cool at launch, hot where armour breaks.
pub fn speed_color(speed: f64) -> Color32 {
    const STOPS: [(f64, Color32); 6] =
        [(12.0, CYAN), (22.0, GREEN), (36.0, AMBER), (60.0, CORAL), (140.0, VIOLET), (300.0, TEXT)];
    let upper = STOPS.iter().position(|&(stop, _)| speed < stop).unwrap_or(STOPS.len() - 1).max(1);
    let ((low, from), (high, to)) = (STOPS[upper - 1], STOPS[upper]);
    from.lerp_to_gamma(to, ((speed - low) / (high - low)).clamp(0.0, 1.0) as f32)
}

pub fn apply(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // The monospace font has the arrows and the Greek that the proportional one lacks.
    fonts.families.entry(FontFamily::Proportional).or_default().insert(1, "Hack".into());
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        // The interface's systems run once for each drawn frame.
        options.max_passes = std::num::NonZeroUsize::MIN;
        options.zoom_with_keyboard = false;
    });
    context.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(12.0)),
            (TextStyle::Body, FontId::proportional(14.5)),
            (TextStyle::Button, FontId::proportional(14.5)),
            (TextStyle::Heading, FontId::proportional(24.0)),
            (TextStyle::Monospace, FontId::monospace(12.5)),
        ]
        .into();
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 3.0);
        style.spacing.interact_size.y = 23.0;
        style.spacing.icon_width = 16.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = Color32::from_rgb(9, 12, 23);
        visuals.window_stroke = Stroke::new(1.0, EDGE);
        visuals.window_corner_radius = CornerRadius::same(12);
        visuals.selection =
            egui::style::Selection { bg_fill: Color32::from_rgb(30, 112, 158), stroke: Stroke::new(1.0, TEXT) };
        visuals.weak_text_color = Some(MUTED);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        let widgets = &mut visuals.widgets;
        for (state, fill, edge) in [
            (&mut widgets.noninteractive, PANEL, RAISED),
            (&mut widgets.inactive, RAISED, EDGE),
            (&mut widgets.hovered, EDGE, WALL),
            (&mut widgets.active, EDGE, CYAN),
            (&mut widgets.open, EDGE, EDGE),
        ] {
            state.bg_fill = fill;
            state.weak_bg_fill = fill;
            state.corner_radius = CornerRadius::same(5);
            state.bg_stroke = Stroke::new(1.0, edge);
            state.fg_stroke = Stroke::new(1.2, TEXT);
        }
    });
}

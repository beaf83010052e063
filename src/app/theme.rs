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
pub const ORANGE: Color32 = Color32::from_rgb(255, 128, 40);
/// The colour of what balls can move: jointed walls and springs.
pub const BRASS: Color32 = Color32::from_rgb(226, 184, 130);
pub const BLUE: Color32 = Color32::from_rgb(70, 125, 255);
pub const PINK: Color32 = Color32::from_rgb(255, 130, 215);

/// The name of the font family for titles and large numbers.
const DISPLAY: &str = "display";

/// The colours of a level's floor, walls and bricks. The bricks stay apart from each other, and from the gates, for
/// colour-blind players too.
#[derive(Clone, Copy)]
pub struct Colors {
    pub floor: Color32,
    pub wall: Color32,
    bricks: [Color32; 3],
}

impl Colors {
    pub fn of(palette: Palette) -> Self {
        let rgb = match palette {
            Palette::Night => [0x18_2242, 0x80_94cc, 0x84_cdff, 0xde_496a, 0xb9_b5b8],
            Palette::Ember => [0x3a_1618, 0xd0_7e62, 0x5a_74aa, 0xba_2d44, 0xa7_a0a7],
            Palette::Lagoon => [0x0c_3238, 0x5c_b8b0, 0x20_a3b8, 0xdd_5342, 0xae_bba8],
            Palette::Brass => [0x28_2a14, 0xb0_a668, 0xc0_fa85, 0xb0_5a32, 0xb0_b0a8],
            Palette::Orchid => [0x2e_1644, 0xb0_84d8, 0xe2_8ffb, 0x80_40b8, 0xaf_a8ad],
            Palette::Frost => [0x20_3446, 0xb4_d4ec, 0x88_d1ff, 0xb7_695b, 0x86_91a0],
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

/// The face for titles, buttons and large numbers.
pub fn display(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(DISPLAY.into()))
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    let plain = fonts.families.entry(FontFamily::Proportional).or_default();
    // The monospace font has the arrows and the Greek that the proportional one lacks.
    plain.insert(1, "Hack".into());
    let bold = [DISPLAY.into()].into_iter().chain(plain.clone()).collect();
    fonts.families.insert(FontFamily::Name(DISPLAY.into()), bold);
    let coords = egui::epaint::text::VariationCoords::new([(b"wght", 850.0), (b"opsz", 24.0)]);
    let face = egui::FontData::from_static(damascene_fonts_inter::INTER_VARIABLE_ITALIC);
    fonts.font_data.insert(DISPLAY.into(), face.tweak(egui::FontTweak { coords, ..Default::default() }).into());
    fonts
}

pub fn apply(context: &egui::Context) {
    context.set_fonts(fonts());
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
            (TextStyle::Heading, display(24.0)),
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

#[cfg(test)]
#[path = "../../tests/unit/palettes.rs"]
mod tests;

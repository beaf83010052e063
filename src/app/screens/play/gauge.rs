//! The shot's speed on a logarithmic scale, marked with what breaks where, and its bounces left.

use crate::app::board::BoardState;
use crate::app::theme::{BLUE, CORAL, CYAN, Colors, EDGE, MUTED, RAISED, TEXT, speed_color};
use crate::app::widgets::{figure, heading};
use crate::rules::{BOUNCES, Game, TOP_SPEED, gauge_speed, whole_speed};
use crate::scene::{Grade, Scene};
use bevy_egui::egui::{self, Align2, FontId, Rect, Ui, pos2, vec2};

const CELLS: u8 = 40;
/// The speed at the gauge's foot.
const LEAST_SPEED: f64 = 6.5;
/// In points. A mark that is nearer than this to the one below it is left out.
const MARK_SPACING: f32 = 14.0;

pub fn show(ui: &mut Ui, board: &BoardState, game: &Game, is_over: bool) {
    let fired = game.shot.as_ref().filter(|_| game.flight.is_some()).map(|shot| shot.fliers[0]);
    let flying = game.shot.as_ref().and_then(|shot| board.physics.get_ball(shot.fired));
    let speed = match (fired, flying) {
        (None, _) => game.situation.speed.into(),
        (Some(fired), Some(ball)) if fired.spent.is_none() => gauge_speed(ball.velocity),
        (Some(fired), _) => fired.speed,
    };
    figure(
        ui,
        if fired.is_some() || is_over { "Speed" } else { "Next shot" },
        whole_speed(speed),
        36.0,
        speed_color(speed),
    );
    let (rect, _) =
        ui.allocate_exact_size((ui.available_size() - vec2(0.0, 92.0)).max(egui::Vec2::ZERO), egui::Sense::hover());
    let bar = rect.shrink2(vec2(0.0, 8.0)).with_max_x(rect.min.x + 18.0);
    cells(ui, bar, speed);
    marks(ui, bar, &board.play.scene);
    heading(ui, "Bounces");
    pips(ui, fired.map_or(BOUNCES, |fired| fired.bounces_left));
}

fn height_of(speed: f64, bar: Rect) -> f32 {
    let share = (speed / LEAST_SPEED).log(TOP_SPEED / LEAST_SPEED);
    bar.max.y - bar.height() * share.clamp(0.0, 1.0) as f32
}

fn cells(ui: &Ui, bar: Rect, speed: f64) {
    let foot_of = |cell: u8| LEAST_SPEED * (TOP_SPEED / LEAST_SPEED).powf(f64::from(cell) / f64::from(CELLS));
    for cell in 0..CELLS {
        let (low, high) = (foot_of(cell), foot_of(cell + 1));
        let color = if low < speed { speed_color(low) } else { RAISED.lerp_to_gamma(speed_color(low), 0.1) };
        let rect = Rect::from_x_y_ranges(bar.x_range(), height_of(high, bar) + 1.0..=height_of(low, bar) - 1.0);
        ui.painter().rect_filled(rect, 2.0, color);
    }
}

fn marks(ui: &Ui, bar: Rect, scene: &Scene) {
    let armour = scene.barriers().map(|(_, barrier)| barrier.armour).filter(|&armour| armour > 0.0);
    let mut marks: Vec<_> = armour.map(|armour| (armour, "armour", CORAL)).collect();
    for (grade, name) in Grade::ALL.into_iter().zip(["glass", "stone", "steel"]) {
        if scene.bricks().any(|(_, brick)| brick.grade == grade) {
            marks.push((grade.mark(), name, Colors::of_scene(scene).brick(grade).lerp_to_gamma(TEXT, 0.3)));
        }
    }
    marks.push((TOP_SPEED, if scene.pictures.is_empty() { "top" } else { "burst" }, MUTED));
    marks.sort_by(|a, b| a.0.total_cmp(&b.0));
    marks.dedup_by(|upper, lower| height_of(lower.0, bar) - height_of(upper.0, bar) < MARK_SPACING);
    for (speed, name, color) in marks {
        let height = height_of(speed, bar);
        let font = FontId::proportional(13.0);
        ui.painter().hline(bar.min.x - 3.0..=bar.max.x + 5.0, height, (1.5, color));
        ui.painter().text(pos2(bar.max.x + 8.0, height), Align2::LEFT_CENTER, format!("{name} {speed}"), font, color);
    }
}

fn pips(ui: &Ui, left: u32) {
    let corner = ui.cursor().min + vec2(8.0, 12.0);
    for pip in 0..BOUNCES {
        let center = corner + 23.0 * vec2((pip % 4) as f32, (pip / 4) as f32);
        let fill = if pip + BOUNCES < left { BLUE } else { CYAN };
        let (fill, edge) = if pip < left { (fill, TEXT) } else { (RAISED, EDGE) };
        ui.painter().circle(center, 7.0, fill, (1.0, edge));
    }
}

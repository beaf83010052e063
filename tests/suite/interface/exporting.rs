//! Pictures, films and tables from the window.

use super::BOX;
use super::user::{Covered, User};
use bevy_egui::egui::Key;

/// Exports under a bare name, and returns the file that has this ending.
fn export(user: &mut User, entry: &str, ending: &str) -> Vec<u8> {
    user.click("Export");
    user.click(entry);
    save_export(user, ending)
}

fn save_export(user: &mut User, ending: &str) -> Vec<u8> {
    user.wait_until(|user| !user.dialogs.lock().unwrap().is_empty());
    user.answer_dialog(Some("out"));
    let file = user.path(&format!("out.{ending}"));
    let bytes = std::fs::read(&file).unwrap();
    std::fs::remove_file(file).unwrap();
    bytes
}

fn paused_at(frame: u64) -> User {
    let mut user = User::with_file(BOX);
    user.wait_until(|user| user.play().frame >= frame);
    user.press(Key::Space);
    user
}

fn white_pixel(bytes: &[u8], channels: usize, width: usize) -> [usize; 2] {
    let place = bytes.chunks(channels).position(|pixel| pixel.iter().all(|&level| level > 200)).unwrap();
    [place % width, place / width]
}

#[test]
fn a_png_is_the_scene_without_the_panels() {
    let mut user = paused_at(10);
    let bytes = export(&mut user, "PNG picture…", "png");
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    let view = user.view().view;
    assert_eq!([info.width, info.height], [view.rect.width() as u32, view.rect.height() as u32]);
    let ball = view.to_screen(user.ball_positions()[0]) - view.rect.min;
    assert_eq!(white_pixel(&pixels, 3, info.width as usize), [ball.x as usize, ball.y as usize]);
}

#[test]
fn a_gif_replays_the_last_seconds_and_leaves_the_board_as_it_was() {
    let mut user = paused_at(30);
    let before = (user.play().frame, user.ball_positions());
    let places = places_in_film(&export(&mut user, "GIF of the last seconds…", "gif"));
    // Half a second at 25 pictures a second, in which the first ball flies to the right.
    assert!(places.len() == 13 && places.is_sorted_by(|a, b| a < b), "{places:?}");
    assert_eq!((user.play().frame, user.ball_positions()), before);
    user.assert_sees("▶ Run");
}

/// How far to the right the first ball is in each frame.
fn places_in_film(bytes: &[u8]) -> Vec<usize> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<gif::Frame> = options.read_info(bytes).unwrap().into_iter().map(Result::unwrap).collect();
    assert!(frames.iter().all(|frame| frame.delay == 4));
    frames.iter().map(|frame| white_pixel(&frame.buffer, 4, frame.width.into())[0]).collect()
}

#[test]
fn a_film_waits_while_the_window_is_covered_and_loses_no_frame() {
    let uncovered = places_in_film(&export(&mut paused_at(30), "GIF of the last seconds…", "gif"));
    let mut user = paused_at(30);
    user.click("Export");
    user.click("GIF of the last seconds…");
    user.wait(4);
    user.app.insert_resource(Covered);
    user.wait(100);
    user.assert_sees("Exporting");
    user.app.world_mut().remove_resource::<Covered>();
    assert_eq!(places_in_film(&save_export(&mut user, "gif")), uncovered);
}

#[test]
fn a_csv_has_the_paths_or_the_hits_of_every_ball_or_of_the_selected_one() {
    let mut user = paused_at(120);
    let frames = user.play().frame as usize;
    let paths = String::from_utf8(export(&mut user, "CSV of paths…", "csv")).unwrap();
    assert!(
        paths.starts_with("frame,seconds,ball,x,y,vx,vy,spin,radius,mass\n0,0.0,0,100.0,100.0,900.0,0.0,0.0,"),
        "{paths}"
    );
    assert_eq!(paths.lines().count(), 1 + 2 * (frames + 1));

    let second = user.ball_positions()[1];
    user.press(Key::Space);
    user.click_at(second.into());
    user.assert_sees("Ball 1");
    let hits = String::from_utf8(export(&mut user, "CSV of hits…", "csv")).unwrap();
    // It has 130 to go at 70 a second.
    let row: Vec<&str> = hits.lines().nth(1).unwrap().split(',').collect();
    assert_eq!((hits.lines().count(), row[0], &row[2..5]), (2, "112", &["1", "wall", "0"][..]));
    assert!((row[1].parse::<f64>().unwrap() - 13.0 / 7.0).abs() < 1e-9);
}

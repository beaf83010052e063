//! The real app without a display, worked by keys, by the pointer, and by the labels of its widgets.

mod editing;
mod exporting;
mod files;
mod handling;
mod learning;
mod machines;
mod playing;
mod running;
mod sandbox;
mod tuning;
mod user;

/// Two balls in a box. The first crosses it about once a second.
const BOX: &str = "\
# A box.
title = 'Box'

[[wall]]
points = [[0, 0], [960, 0], [960, 640], [0, 640]]
closed = true

[[ball]]
position = [100, 100]
velocity = [900, 0]

[[ball]]
position = [500, 500]
velocity = [-60, 70]
";

// What lies behind everything: a grid of dots, or the place in which a chapter is set.

// This matches `Backdrop::uniform` in backdrop.rs.
struct Backdrop {
    // The window's size in points, and the pixels to a point.
    screen: vec4<f32>,
    // A dot of the grid, and the points between two dots.
    grid: vec4<f32>,
    // The middle of the scene and its height in points, and the seconds that the scenery has moved for.
    scene: vec4<f32>,
}

@group(0) @binding(0) var<uniform> backdrop: Backdrop;

const NIGHT = vec3(0.0033, 0.0048, 0.013);

// One quad, as a strip of four corners, covers the window.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0, 0.5, 1.0);
}

// From the middle of the scene, with y up, in heights of the scene.
fn place_of(pixel: vec4<f32>) -> vec2<f32> {
    return (pixel.xy / backdrop.screen.z - backdrop.scene.xy) * vec2(1.0, -1.0) / backdrop.scene.z;
}

fn finish(color: vec3<f32>, pixel: vec4<f32>) -> vec4<f32> {
    let outward = 2.0 * pixel.xy / backdrop.screen.z / backdrop.screen.xy - 1.0;
    let shade = 1.25 - 0.42 * dot(outward, outward);
    // Noise under one step of colour hides banding in so dark a gradient.
    let grain = 0.95 + 0.1 * fract(dot(pixel.xy, vec2(0.7548777, 0.5698403)));
    return vec4(color * shade * grain, 1.0);
}

// Two numbers from 0 to 1, which look random from cell to cell.
fn scramble(cell: vec2<f32>) -> vec2<f32> {
    let mixed = fract(cell * vec2(0.3183, 0.3679) + cell.yx * 0.7071);
    return fract(mixed * 43.7 + mixed.yx * mixed * 71.3);
}

// The distance to the nearest mote, in motes' radii. The motes drift at this velocity, with one to a cell.
fn mote(at: vec2<f32>, velocity: vec2<f32>, cells: f32, radius: f32) -> f32 {
    let time = backdrop.scene.w;
    let moved = (at - velocity * time + vec2(0.015 * sin(5.0 * at.y + 0.6 * time), 0.0)) * cells;
    let chance = scramble(floor(moved));
    let size = radius * cells * (0.4 + fract(7.0 * chance.x));
    return distance(fract(moved), 0.2 + 0.6 * chance) / size;
}

fn glow(distance: f32) -> f32 {
    return 1.0 - smoothstep(0.0, 1.0, distance);
}

// 1 where the distance is negative, with a smooth edge.
fn within(distance: f32) -> f32 {
    return clamp(0.5 - distance * backdrop.scene.z * 0.7, 0.0, 1.0);
}

// A wave with sharp crests and troughs, from 0 to 1.
fn zigzag(x: f32) -> f32 {
    return abs(2.0 * fract(x) - 1.0);
}

// Slanting shafts of light that sway.
fn shafts(at: vec2<f32>, slant: f32) -> f32 {
    let across = at.x + slant * at.y;
    let time = backdrop.scene.w;
    let bands = (1.0 + sin(9.0 * across + 0.15 * time)) * (1.0 + sin(23.0 * across - 0.22 * time)) / 4.0;
    return bands * smoothstep(-0.6, 0.6, at.y);
}

// A row of swaying blades that grow from the foot of the scene.
fn blades(at: vec2<f32>, count: f32, tallest: f32) -> f32 {
    let up = max(at.y + 0.52, 0.0);
    let across = (at.x + up * up * (0.5 * sin(7.0 * at.x) + 0.25 * sin(0.7 * backdrop.scene.w + 4.0 * at.x))) * count;
    let height = tallest * (0.35 + 0.65 * scramble(vec2(floor(across), count)).x);
    return within((zigzag(across) - 1.0 + up / height) / count / 2.0);
}

fn gear(at: vec2<f32>, radius: f32, teeth: f32) -> f32 {
    let reach = length(at);
    let angle = atan2(at.y, at.x) + backdrop.scene.w * 1.1 / teeth;
    let rim = within(reach - radius - 0.016 * clamp(2.5 * sin(teeth * angle), -1.0, 1.0));
    let spoke = within(abs(sin(3.0 * angle)) * reach / 3.0 - 0.06 * radius);
    let window = within(abs(reach - 0.52 * radius) - 0.26 * radius) * (1.0 - spoke);
    return rim * (1.0 - window) * within(0.08 * radius - reach);
}

// The dots are fixed to the world, so that panning and zooming show.
@fragment
fn grid(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let cell = (pixel.xy / backdrop.screen.z - backdrop.grid.xy) / backdrop.grid.z;
    let dots = clamp(1.2 - length((cell - round(cell)) * backdrop.grid.z), 0.0, 1.0);
    return finish(NIGHT * (1.0 + 3.0 * dots), pixel);
}

// Moonlight falls through an arched glass roof, on leaves and fireflies.
@fragment
fn glasshouse(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = place_of(pixel);
    let moon = distance(at, vec2(0.52, 0.33));
    var color = NIGHT * (2.0 + 2.0 * max(at.y, -0.7)) + vec3(0.008, 0.014, 0.03) * shafts(at, -0.6);
    color += vec3(0.03, 0.04, 0.065) * (within(moon - 0.055) + 0.6 * glow(moon / 0.3));
    let dome = at + vec2(0.0, 0.75);
    let ribs = within((1.0 - zigzag(4.0 * atan2(dome.x, dome.y))) * length(dome) / 8.0 - 0.003);
    let hoops = within((1.0 - zigzag(4.0 * length(dome))) / 8.0 - 0.003);
    color *= 1.0 - 0.6 * max(ribs, hoops);
    color = mix(color, vec3(0.002, 0.012, 0.011), max(blades(at, 43.0, 0.17), blades(at + vec2(0.3, 0.0), 29.0, 0.24)));
    let blink = 0.5 + 0.5 * sin(1.1 * backdrop.scene.w + 14.0 * at.x);
    color += vec3(0.1, 0.16, 0.04) * blink * glow(mote(at, vec2(0.008, 0.004), 4.0, 0.005)) * glow(at.y + 0.5);
    return finish(color, pixel);
}

// Flames lick up from the floor, and embers rise.
@fragment
fn furnace(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = place_of(pixel);
    let time = backdrop.scene.w;
    let across = at.x + 0.025 * sin(17.0 * at.y - 2.1 * time) + 0.012 * sin(37.0 * at.y - 3.3 * time + 9.0 * at.x);
    let tongues = zigzag(5.3 * across + 0.05 * time) * (1.4 + sin(11.0 * across - 0.7 * time)) + zigzag(12.1 * across);
    let heat = glow((at.y + 0.52) / (0.1 + 0.09 * tongues + 0.3 * at.x * at.x));
    var color = vec3(0.006, 0.002, 0.003) + vec3(0.035, 0.004, 0.002) * glow(at.y + 0.55);
    color += vec3(0.16, 0.018, 0.002) * heat + vec3(0.1, 0.07, 0.002) * heat * heat * heat;
    color += vec3(0.5, 0.13, 0.01) * glow(mote(at, vec2(0.01, 0.05), 6.0, 0.004)) * glow((at.y + 0.5) / 1.2);
    return finish(color, pixel);
}

// Sunlight ripples down through water, on weeds and bubbles.
@fragment
fn lagoon(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = place_of(pixel);
    let time = backdrop.scene.w;
    let bent = 15.0 * at + sin(11.0 * at.yx + vec2(0.5, 0.4) * time);
    let ripples = glow(abs(sin(bent.x + 0.3 * time) + sin(1.7 * bent.y) + sin(0.7 * bent.x + bent.y)) / 0.6);
    let shallows = smoothstep(-0.7, 0.6, at.y);
    var color = vec3(0.001, 0.005, 0.012) + vec3(0.002, 0.024, 0.034) * (shallows + shafts(at, 0.3));
    color += vec3(0.003, 0.016, 0.016) * ripples * shallows * shallows;
    color = mix(color, vec3(0.001, 0.016, 0.009), blades(at, 27.0, 0.36));
    color += vec3(0.02, 0.06, 0.07) * glow(abs(mote(at, vec2(0.0, 0.035), 4.0, 0.008) - 1.0) / 0.3);
    return finish(color, pixel);
}

// Great wheels turn in lamplight.
@fragment
fn clocktower(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = place_of(pixel);
    let half = vec2(abs(at.x), at.y);
    let large = gear(half - vec2(0.6, -0.28), 0.3, 24.0);
    let small = gear((half - vec2(0.38, 0.145)) * vec2(-1.0, 1.0), 0.175, 14.0);
    let lamp = glow(distance(at, vec2(0.0, 0.3)) / 1.3);
    let color = vec3(0.004, 0.004, 0.002) + vec3(0.012, 0.01, 0.003) * lamp;
    return finish(color + vec3(0.018, 0.012, 0.002) * (large + 0.6 * small), pixel);
}

// Dust floats under the rafters, in the light of a round window.
@fragment
fn attic(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = place_of(pixel);
    let from_window = at - vec2(0.0, 0.3);
    let bars = within(min(abs(from_window.x), abs(from_window.y)) - 0.004);
    let pane = within(length(from_window) - 0.075) * (1.0 - bars);
    let beam = glow(abs(from_window.x - 0.55 * from_window.y) / (0.09 + 0.3 * abs(from_window.y)));
    let light = beam * smoothstep(0.05, -0.1, from_window.y);
    let rafters = within((1.0 - zigzag(5.0 * (at.y + 0.583 * abs(at.x)))) / 10.0 - 0.016);
    let boards = within((1.0 - zigzag(9.0 * at.x)) / 18.0 - 0.001);
    var color = vec3(0.012, 0.005, 0.02) * (1.0 - 0.55 * max(rafters, boards));
    color += vec3(0.03, 0.02, 0.05) * (1.4 * pane + 0.7 * light);
    color += vec3(0.2, 0.15, 0.24) * glow(mote(at, vec2(0.006, -0.005), 11.0, 0.003)) * (0.15 + light);
    return finish(color, pixel);
}

// Snow falls on mountains, under the northern lights.
@fragment
fn glacier(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = place_of(pixel);
    let time = backdrop.scene.w;
    let above_hem = at.y - 0.2 - 0.08 * sin(3.0 * at.x + 0.12 * time) - 0.025 * sin(9.0 * at.x - 0.2 * time);
    let folds = 0.75 + 0.25 * sin(45.0 * at.x + 3.0 * sin(8.0 * at.x + 0.4 * time));
    let curtain = smoothstep(-0.03, 0.02, above_hem) * glow(above_hem / 0.32) * folds;
    var color = vec3(0.003, 0.007, 0.018) + curtain * mix(vec3(0.003, 0.06, 0.035), vec3(0.03, 0.01, 0.07), saturate(above_hem * 4.0));
    let far = at.y + 0.24 - 0.24 * zigzag(1.3 * at.x + 0.2) - 0.05 * zigzag(4.7 * at.x);
    color = mix(color, vec3(0.008, 0.016, 0.032) * (1.0 + 1.5 * glow(-far / 0.1)), within(far));
    let near = at.y + 0.46 - 0.2 * zigzag(0.9 * at.x + 0.9) - 0.03 * zigzag(6.1 * at.x);
    color = mix(color, vec3(0.016, 0.03, 0.052) * (0.7 + glow(-near / 0.1)), within(near));
    color += vec3(0.12, 0.15, 0.2) * glow(mote(at, vec2(-0.012, -0.035), 8.0, 0.0035));
    return finish(color, pixel);
}

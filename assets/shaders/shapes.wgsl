// Every ball, wall and trail, as one batch of quads whose edges are smoothed by distance.

// One instance.
struct Shape {
    @location(0) a: vec2<f32>,
    @location(1) b: vec2<f32>,
    @location(2) radius: f32,
    @location(3) extra: f32,
    @location(4) color: vec4<f32>,
    @location(5) kind: u32,
}

// These match `Primitive` in canvas.rs.
const STROKE = 1u;
const BEAM = 2u;
const BALL = 3u;
const ARC = 4u;
const TRIANGLE = 5u;
const SPECKS = 6u;
const BRICK = 7u;
const TAU = 6.2831853;

// The window's size in points, and the pixels to a point.
@group(0) @binding(0) var<uniform> screen: vec4<f32>;
// The picture of specks.rs.
@group(0) @binding(1) var specks: texture_2d<f32>;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // From the shape's start, along and across it.
    @location(0) local: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    @location(2) @interpolate(flat, either) size: vec4<f32>,
    @location(3) @interpolate(flat, either) kind: u32,
}

// A quad is a strip of four corners.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, shape: Shape) -> Fragment {
    let vertex = vec2(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let kind = shape.kind & 255u;
    let glow = f32(shape.kind >> 8u) / 4.0;
    let srgb = shape.color;
    var out = Fragment(vec4(0.0), vec2(0.0), vec4(pow((srgb.rgb + 0.055) / 1.055, vec3(2.4)), srgb.a), vec4(shape.b, shape.radius, shape.extra), shape.kind);
    var reach = shape.radius + glow + 1.0 / screen.z;
    var at = shape.a;
    if kind == STROKE || kind == BEAM {
        let run = distance(shape.a, shape.b);
        let along = select(vec2(1.0, 0.0), (shape.b - shape.a) / run, run > 1e-4);
        out.local = vec2(max(vertex.x, 0.0) * run + select(0.0, vertex.x * reach, kind == STROKE), vertex.y * reach);
        out.size.x = run;
        at += along * out.local.x + vec2(-along.y, along.x) * out.local.y;
    } else if kind == ARC && shape.b.y < TAU / 2.0 {
        // A box along the chord, since a gentle arc's whole circle would cover the window.
        let half = shape.b.y / 2.0;
        let outward = vec2(cos(shape.b.x + half), sin(shape.b.x + half));
        let margin = reach - shape.radius + shape.extra;
        let height = select(shape.radius * cos(half) - margin, shape.radius + margin, vertex.x > 0.0);
        out.local = outward * height + vec2(-outward.y, outward.x) * vertex.y * (shape.radius * sin(half) + margin);
        at += out.local * vec2(1.0, -1.0);
    } else if kind == BALL || kind == ARC || kind == BRICK {
        out.local = vertex.xy * (reach + select(0.0, shape.extra, kind == ARC));
        at += out.local * vec2(1.0, -1.0);
    } else if kind == TRIANGLE {
        at = select(select(shape.a, shape.b, vertex.x > 0.0), out.size.zw, vertex.y > 0.0);
    } else if  kind == SPECKS {
        at = (vertex.xy * 0.5 + 0.5) * screen.xy;
    }
    out.clip = vec4((at / screen.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.5, 1.0);
    return out;
}

// Glass is a pane with a glint, stone is a bevelled block, and steel is a braced plate.
fn brick_shade(place: vec2<f32>, grade: u32, pixels: f32) -> f32 {
    let size = abs(place);
    let rim = clamp((max(size.x, size.y) - 0.74) * pixels + 0.5, 0.0, 1.0);
    let lit = clamp((place.y - place.x) * pixels, -1.0, 1.0);
    if grade == 0u {
        let glint = clamp((0.16 - abs(place.y - place.x - 0.55)) * pixels + 0.5, 0.0, 1.0);
        return mix(0.13 + 0.05 * place.y + 0.25 * glint, 0.9 + 0.2 * lit, rim);
    }
    let block = mix(0.72 + 0.08 * place.y, 0.7 + 0.34 * lit, rim);
    let brace = clamp((0.2 - abs(size.x - size.y)) * pixels + 0.5, 0.0, 1.0) * (1.0 - rim);
    return select(block, block * mix(mix(0.22, 1.0, rim), 1.15, brace), grade == 2u);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let kind = in.kind & 255u;
    let glow = f32(in.kind >> 8u) / 4.0;
    let radius = in.size.z;
    var color = in.color;
    var outside = -1.0;
    if kind == STROKE {
        outside = length(vec2(in.local.x - clamp(in.local.x, 0.0, in.size.x), in.local.y)) - radius;
    } else if kind == BEAM {
        outside = abs(in.local.y) - radius;
        color.a *= mix(in.size.w, 1.0, in.local.x / max(in.size.x, 1e-4));
    } else if kind == BALL {
        outside = length(in.local) - radius;
        let place = in.local / radius;
        let lit = max(1.0 - length(place - vec2(-0.35, 0.4)), 0.0);
        // A spot that turns with the ball, so that rolling shows.
        let spot = clamp((0.2 - distance(place, in.size.xy * 0.56)) * radius * screen.z + 0.5, 0.0, 1.0) * in.size.w;
        let body = color.rgb * (0.55 + 0.6 * lit) + 0.3 * lit * lit * lit;
        color = vec4(select(color.rgb, body * (1.0 - 0.88 * spot), outside < 0.5), color.a);
    } else if kind == ARC {
        outside = abs(length(in.local) - radius);
        if in.size.y < TAU && outside < in.size.w + glow + 1.0 {
            let past = atan2(in.local.y, in.local.x) - in.size.x;
            if past - floor(past / TAU) * TAU > in.size.y {
                let end = in.size.x + in.size.y;
                outside = min(distance(in.local, radius * vec2(cos(in.size.x), sin(in.size.x))), distance(in.local, radius * vec2(cos(end), sin(end))));
            }
        }
        outside -= in.size.w;
    } else if kind == BRICK {
        let round = 0.22 * radius;
        outside = length(max(abs(in.local) - (radius - round), vec2(0.0))) - round;
        let body = color.rgb * brick_shade(in.local / radius, u32(in.size.w), radius * screen.z);
        color = vec4(mix(body, 0.7 * body + 0.6 * color.rgb + 0.14, in.size.x), color.a);
    } else if kind == SPECKS {
        // Squaring is near enough to sRGB, and as dark as a shaded ball.
        let speck = textureLoad(specks, vec2<i32>(in.clip.xy), 0);
        return vec4(0.8 * speck.rgb * speck.rgb, 1.0) * speck.a;
    }
    let cover = clamp(0.5 - outside * screen.z, 0.0, 1.0);
    let fade = clamp(1.0 - outside / max(glow, 1e-3), 0.0, 1.0);
    let halo = 0.22 * fade * fade * fade * min(glow, 1.0) * (1.0 - cover);
    // Premultiplied: a halo, and all of a beam, add light and hide nothing.
    return vec4(color.rgb * (cover + halo), select(cover, 0.0, kind == BEAM)) * color.a;
}

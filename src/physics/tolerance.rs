//! Most of the thresholds of the physics. The others stand beside the code that uses them.
//!
//! Each is relative to a radius, a step or the coordinates, so a scene behaves alike in pixels, metres or millions of
//! units.

/// Share of a coordinate or of a step's travel that is rounding error (about nine ulps). Closing
/// by less than this in a step is sliding, not a hit.
pub const ROUNDING: f64 = 2e-15;

/// Share of the coordinates. A point has no side when it lies on a wall, so it is swept with this
/// radius, which is well above what [`ROUNDING`] lets it sink.
pub const SKIN: f64 = 3e-14;

/// Share of the coordinates. Two balls that meet less off-centre than this meet head-on. Otherwise
/// rounding would grow with each hit, and a row would stay a row only along the axes.
pub const HEAD_ON: f64 = 1e-13;

/// Share of a coordinate or a speed by which a box or a coarse path may be wrong: about sixteen roundings of `f32`.
pub const F32_ERROR: f32 = 1e-6;

/// Share of a radius. Deeper overlap than this is undone by moving; less is rounding.
pub const OVERLAP: f64 = 1e-8;

/// Share of a radius that resting balls may overlap, so that a heap is not shuffled for ever.
pub const RESTING_OVERLAP: f64 = 0.004;

/// Share of a radius that balls may overlap in a heap that has settled. It is above [`RESTING_SINK`], which the soft
/// contacts reach by themselves.
pub const SETTLED_OVERLAP: f64 = 0.008;

/// Share of a radius that balls may overlap in a heap that is still moving. Their contact undoes any smaller overlap by
/// itself.
pub const HEAP_OVERLAP: f64 = 0.1;

/// Share of a radius. Deeper overlap is a squash, which a straight row escapes only sideways.
pub const SQUASH: f64 = 0.03;

/// Radians by which a squashed pair is parted off its axis, enough to let a row buckle.
pub const SQUASH_TILT: f64 = 0.05;

/// Share of a ball's size within which it counts as lying against a wall.
pub const TOUCHING: f64 = 1e-3;

/// Share of a ball's size within which it lies against a wall when nothing takes energy. It is smaller, because even a
/// tiny fall must then bounce for ever.
pub const ELASTIC_TOUCHING: f64 = 1e-6;

/// Share of a ball's size by which it may miss a sensor and still fire it, as when that lies on a wall.
pub const SENSOR_MARGIN: f64 = 1e-6;

/// Radians. A ball that rolls onto a wall comes within that margin of its end at a seventh of this angle.
pub const ROLLING_ONTO: f64 = 0.01;

/// Share of a radius. A hit that follows the last one after less travel made no progress.
pub const PROGRESS: f64 = 1e-6;

/// A point has no radius to measure progress by, so it must travel this many times its skin.
pub const PROGRESS_SKINS: f64 = 16.0;

/// Share of a radius: the least that counts as progress, however unequal two masses are.
pub const LEAST_PROGRESS: f64 = 1e-11;

/// Hits without progress after which a ball is jammed. A ball shot into a wedge needs
/// 180° / angle of them, so wedges down to 0.2° stay exact.
pub const JAMMED_AFTER: u16 = 1000;

/// Hits without progress after which two balls are jammed, if their hits lose energy. That is inelastic collapse.
pub const COLLAPSE_JAMMED_AFTER: u16 = 200;

/// Hits without progress or bounce after which a ball is jammed. Further hits could only creep towards the velocity
/// that the jam gives at once.
pub const DEAD_JAMMED_AFTER: u16 = 3;

/// Share of a radius. Where hits lose energy or a wall moves, two balls make no progress with less
/// travel than this. A crowd that is closing up would take millions of hits to reach [`PROGRESS`].
pub const CROWD_PROGRESS: f64 = 3e-3;

/// Share of a step that counts as no time at all, when jams are counted.
pub const INSTANT: f64 = 1e-3;

/// Jams in that time, and more for each ball, that are a deadlock. A heap that is flung at a wall
/// at the top of the Speed slider needs a few for each ball.
pub const DEADLOCK_JAMS: (usize, usize) = (10_000, 100);

/// Hits without progress after which a ball joins a clump that it touches.
pub const JOINS_CLUMP_AFTER: u16 = 8;

/// Jams in an [`INSTANT`] after which every ball that touches a clump joins it.
pub const ALL_JOIN_AFTER: usize = 100;

/// Share of a radius within which a ball or a wall touches a clump. It is above [`CROWD_PROGRESS`].
pub const CLUMP_GAP: f64 = 1e-2;

/// Lossy hits on one ball in one step after which it is taken to be in inelastic collapse.
pub const COLLAPSE_AFTER: u8 = 6;

/// Radii per step of closing speed that a collapsing ball ignores for each further hit.
pub const COLLAPSE_SLOP: f64 = 4e-3;

/// Times the fall speed, which is what gravity gives a ball in one step. A slower hit that loses energy would land
/// again within a few steps, so it ends in rest.
pub const REST_FALL_SPEEDS: f64 = 2.0;

/// Times the fall speed. When nothing takes energy, only a hit that is slower than this ends in rest.
pub const ELASTIC_REST_FALL_SPEEDS: f64 = 1e-3;

/// Times the fall speed. A contact that gives a smaller impulse is idle, and its ball flies free.
pub const LOADED: f64 = 1e-6;

/// Radii per step: the least and the greatest resting speed in a heap. The least is enough to end an inelastic collapse
/// without gravity. The greatest keeps balls from sinking far into each other.
pub const REST_SPEED_RANGE: (f64, f64) = (0.02, 0.25);

/// The *slop*, as a multiple of the resting speed, and the most that it may be in radii per step. Unlike Box2D's slop,
/// it is a speed. Within a heap, a slower hit is left to the solver's next
/// step; otherwise each ball that lands on it sets off hundreds of hits that nobody can see.
pub const SLOP: (f64, f64) = (3.0, 0.14);

/// Times the resting speed. A heap absorbs a hit that would rebound more slowly, or half as slowly between two of its
/// own balls: the solver takes that on, and there is no bounce.
pub const ABSORBED_REBOUND: f64 = 2.0;

/// Times the resting speed: the fastest closing that a heap absorbs so.
pub const HEAP_SHOCK: f64 = 16.0;

/// Share of the acceleration with which a game steers a crowd that counts as a pull on it. This is just enough for the
/// crowd to absorb the shock of two balls that are steered head-on.
pub const STEERING_SHARE: f64 = 2.0 / (HEAP_SHOCK * REST_FALL_SPEEDS);

/// Times the gap that the resting speed closes in a step: how far a ball looks for contacts.
pub const CONTACT_MARGIN: f64 = 2.0;

/// Share of a radius that `g dt²` may reach in a step of the solver. Past it, a step would miss new contacts.
pub const FALL_PER_STEP: f64 = 0.075;

/// Steps in a frame, so that a ball of next to no size cannot make one endless. It is a power of two.
pub const MOST_STEPS: u16 = 4096;

/// Share of a wall's length that stands in for a point's radius there.
pub const POINT_FALL_SIZE: f64 = 0.01;

/// Share of a radius by which the most loaded contact of an island may sink. The three values are for an island that
/// flows, for one that settles while rest offsets make up for the sinking, and for one that rests without them.
pub const FLOWING_SINK: f64 = 0.1;
pub const SETTLING_SINK: f64 = 0.2;
pub const RESTING_SINK: f64 = 0.006;

/// Share of a radius by which a heavy ball may sink into a light one as it is stopped.
pub const IMPACT_SINK: f64 = 0.1;

/// Times the resting speed. An island whose balls move beside each other more slowly, in the mean, is settling.
pub const SETTLING_SPEED: f64 = 1.0;

/// Share of a radius: the most sinking that a contact's rest offset may make up for.
pub const MOST_REST_OFFSET: f64 = 0.25;

/// Times the fall speed. An island falls asleep when the root mean square of its speeds stays below this.
pub const SLEEP_FALL_SPEEDS: f64 = 0.03;

/// Times that speed, which no one ball may pass. A large heap always has a few loose balls that creep in its gaps.
pub const SLEEP_OUTLIER: f64 = 10.0;

/// Times the fall speed. An island that no wall's friction holds may sleep only if its centre of mass is slower than
/// this.
pub const DRIFT_FALL_SPEEDS: f64 = 1e-3;

/// Times the fall speed. Along a flat wall, the island must be slower than this, which is about the rounding of the
/// solver's `f32`.
pub const GLIDE_FALL_SPEEDS: f64 = 1e-6;

/// Share of a radius. A ball that is moved farther out of overlap in a frame is still settling.
pub const SLEEP_SHIFT: f64 = 5e-5;

/// Steps for which a heap must be that slow: longer than the turning point of a rocking ball.
pub const SLEEP_AFTER: u8 = 30;

/// Steps that slow after which any overlap that is left in a heap is locked in by friction. It is undone by moving.
pub const SETTLED_AFTER: u8 = 20;

/// Radians. Rounding cannot tell a path that is nearer than this to an arc's tangent from the tangent.
pub const TANGENT: f64 = 1e-6;

/// Share of a ball's size. It follows the inside of an arc, or a turning wall, instead of making
/// lower hops along it.
pub const LEAST_HOP: f64 = 1e-4;

/// Radians. A ball that follows a chain of segments is not said to hit the joints that turn it by less.
pub const GENTLE_JOINT: f64 = 0.1;

/// Share of a ball's size. A ball that follows a chain of segments is not said to hit a joint that makes it hop lower
/// than this.
pub const LOW_HOP: f64 = 0.1;

/// Frames in the air after which a ball no longer counts as following the wall that it left.
pub const FOLLOWING_FRAMES: u32 = 8;

/// Radians that a track may turn in one roll. The error goes as the fifth power: 3e-9 here.
pub const ROLL_TURN: f64 = 0.05;

/// Radians that gravity may turn a braked ball while the braking keeps one direction. The error goes
/// as the square: 2e-5 of the braking here.
pub const BRAKED_TURN: f64 = 0.02;

/// Share of a step. A ball that has all but stopped turns, or crosses a zone's edge, no more often.
pub const LEAST_SPAN: f64 = 1.0 / 64.0;

/// Force spans in one step after which a slow ball is taken to dither about a zone's edge.
pub const DITHERS_AFTER: u32 = 16;

/// Skins by which a ball's centre goes past a zone's edge before it is looked at, so that its side is sure.
pub const EDGE_SKINS: f64 = 4.0;

/// Share of a frame. A source's ball that is due this near the frame's end belongs to the next.
pub const DUE_ROUNDING: f64 = 1e-9;

/// Share of a ball's size within which a query says that it touches. Resting balls lie far closer.
pub const NEAR_TOUCH: f64 = 5e-3;

/// Share of a ball's size by which two things must part for a touch to end. It is more than the gap at which one
/// starts, so that a heap's tremor is not heard.
pub const PARTED: f64 = 4.0 * NEAR_TOUCH;

/// Share of a rolling ball's speeds and accelerations that is taken for rounding error.
pub const ROLL_NOISE: f64 = 1e-9;

/// Share of a ball's size: the deepest dip into a wall that it already touches that the sweep may miss.
pub const SKIM: f64 = 1e-4;

/// Share of the smaller radius that one ball may sink into another that carries it, between hits.
/// With none, an elastic ball that lies on another would hit it without end.
pub const GIVE: f64 = 1e-4;

/// Share of a ball's size: the most that a constrained ball's straight move may rise off a wall that bends.
pub const AIM_HEIGHT: f64 = 0.02;

/// Units a second squared: the one bare quantity. Drag takes accelerations down to where their
/// products underflow, and an advance would then have no length.
pub const LEAST_PULL: f64 = 1e-150;

/// Share of a turning wall's length to which its hits are found; they have no closed form.
pub const TURNING_GAP: f64 = 1e-11;

/// Share of a turning wall's length. A point's skin there must be well above the gap above.
pub const TURNING_SKIN: f64 = 100.0 * TURNING_GAP;

/// Share of a wall's length that stands in for the size of a point, where a size is needed.
pub const POINT_SIZE: f64 = 1e-3;

/// Share of the coordinates: the least size of a ball, so that shares of it stay above rounding.
pub const LEAST_SIZE: f64 = 1000.0 * SKIN;

/// Energy-adding hits that a ball takes exactly, at any speed, before the cap below applies.
pub const FREE_BOOSTS: u8 = 32;

/// Factor on a ball's speed. Above that cap, a hit counts as one boost for each such gain.
pub const BOOST_GAIN: f64 = 1.25;

/// Radii a second beyond which walls stop heating a ball, since a paddle would do so without limit.
pub const BOOST_CAP: f64 = 2e4;

/// Times a wall's own speed: a floor under the cap above.
pub const WALL_BOOST_CAP: f64 = 50.0;

/// Times a wall's own speed. It stalls if it would squeeze a still ball out any faster.
pub const MOST_SQUEEZE: f64 = 10.0;

/// Share of a ball's size. With less room between two walls, a ball that bounces to that speed is being squeezed.
pub const PINCH_GAP: f64 = 0.02;

/// Fast hits on one wall in a frame that come after less travel than that, beyond those that come after more. Then a
/// whole gas is being squeezed. A ball that is shot into a wedge of 1° makes fewer.
pub const OVERHEATING_AFTER: u32 = 200;

/// Times the weight of a column of a heap's balls: what a wall pushes one of them with before it stalls. A heap resists
/// a plough with a few times its weight, and one chain of contacts may bear several times its share of that.
pub const STALLING_COLUMNS: f64 = 60.0;

/// Radii that a wall may drive into a heap in one step of the solver. Past it, a step would miss new contacts.
pub const ADVANCE_PER_STEP: f64 = 0.5;

/// Radians, or a share of a sliding body's size. A joint that is this near its limit is at it.
pub const LIMIT_GAP: f64 = 1e-9;

/// Shares of its size that a free joint or linkage goes in a frame, and that it gains in a frame. Below both, it has come
/// to rest.
pub const STILL_SPEED: f64 = 1e-8;
pub const STILL_PULL: f64 = 1e-10;

/// Times the fall speed. An island sleeps only if its joints and linked balls are slower than this. It is well below
/// [`SLEEP_FALL_SPEEDS`], since a slow swing is nearly still for a long time at each end.
pub const SWING_FALL_SPEEDS: f64 = 3e-3;

/// Share of its length. A rope is taut if it is this near its length.
pub const TAUT: f64 = 1e-6;

/// Share of its length. A rope or a rod that is stretched by less is pulled back at once, and by more is winched back.
pub const MOST_STRETCH: f64 = 5e-3;

/// The speed of a hop of this height against this acceleration; 0 if that pulls the other way.
#[inline]
pub fn hop_speed(acceleration: f64, height: f64) -> f64 {
    (2.0 * acceleration.max(0.0) * height).sqrt()
}

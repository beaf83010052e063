//! The script: what happens at given frames, and what must then be true.

use super::number::{Count, Xy, is_default, some_corners, some_whole, whole};
use super::{BallMove, BallTable, Hold, Key, Origin, Throw, WallMove, Winch};
use crate::physics::{Method, Settings};
use serde::{Deserialize, Serialize};

/// Declares [`Action`] and [`Cue`] from one list, since each action is a key of `[[at]]`.
macro_rules! actions {
    ($($(#[doc = $doc:literal])+ $(#[serde($serde:meta)])? $key:ident: $variant:ident($value:ty),)+) => {
        /// One change to a running scene: what a slider, a click or a script does.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Action {
            $($(#[doc = $doc])+ $variant($value),)+
        }

        /// `[[at]]`: changes made after `frame` frames, before the next.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Cue {
            /// The frames that have run by then.
            #[serde(deserialize_with = "whole")]
            pub frame: u64,
            $($(#[doc = $doc])+ #[serde(default $(, $serde)?)] pub $key: Option<$value>,)+
            /// Where it was read from.
            #[serde(skip)]
            pub origin: Origin,
        }

        impl Cue {
            /// A cue with one action.
            pub fn new(frame: u64, action: Action) -> Self {
                let mut cue = Self { frame, ..Self::default() };
                cue.set(action);
                cue
            }

            /// Gives it this action, in place of any of the same kind.
            pub fn set(&mut self, action: Action) {
                match action {
                    $(Action::$variant(value) => self.$key = Some(value),)+
                }
            }

            /// Its actions, in the order in which they are taken.
            pub fn actions(&self) -> impl Iterator<Item = Action> + use<> {
                [$(Option::clone(&self.$key).map(Action::$variant),)+].into_iter().flatten()
            }
        }
    };
}

actions! {
    /// Sets the frames a second.
    frame_rate: FrameRate(f64),
    /// Sets gravity.
    gravity: Gravity(Xy),
    /// Sets the world's restitution.
    restitution: Restitution(f64),
    /// Sets friction.
    friction: Friction(f64),
    /// Sets drag.
    drag: Drag(f64),
    /// Sets rolling resistance.
    rolling: Rolling(f64),
    /// Sets braking.
    braking: Braking(f64),
    /// Switches between the sweep and the naive test.
    method: Method(Method),
    /// Sets the number of substeps.
    #[serde(deserialize_with = "some_whole")]
    substeps: Substeps(u32),
    /// Scales every radius so that their mean is this.
    radius: Radius(f64),
    /// Removes the latest balls, or adds balls like the others, until there are this many.
    #[serde(deserialize_with = "some_whole")]
    ball_count: BallCount(usize),
    /// The Count slider. The balls shrink and slow while there is too little room, and those that it removes come back.
    #[serde(deserialize_with = "some_whole")]
    fit_count: FitCount(usize),
    /// Scales every velocity so that their root mean square is this, in units a frame.
    speed: Speed(f64),
    /// Sets the spin of every wall that turns, as a multiple of its spin in the file, and likewise
    /// the pace of every wall that slides.
    wall_pace: WallPace(f64),
    /// Adds a ball.
    spawn: Spawn(Box<BallTable>),
    /// Puts a ball somewhere else, with the velocity that it has.
    move_ball: MoveBall(BallMove),
    /// Takes hold of a ball, or leads it on.
    hold: Hold(Hold),
    /// Gives a ball a velocity, and lets go of it.
    throw: Throw(Throw),
    /// Removes the ball with this id.
    #[serde(deserialize_with = "some_whole")]
    remove_ball: RemoveBall(usize),
    /// Sweeps a wall during the next frame, on top of its own motion.
    move_wall: MoveWall(WallMove),
    /// Removes the wall with this number.
    #[serde(deserialize_with = "some_whole")]
    remove_wall: RemoveWall(usize),
    /// Changes the length of a link.
    winch: Winch(Winch),
    /// Cuts the link with this number.
    #[serde(deserialize_with = "some_whole")]
    remove_link: RemoveLink(usize),
    /// Sends the paddles to this point.
    paddle: Paddle(Xy),
    /// Lets go of the key of some flippers or joints.
    release: Release(Key),
    /// Holds such a key.
    press: Press(Key),
    /// In a level, sets the least speed at which a shot starts.
    launch_speed: LaunchSpeed(f64),
    /// In a level, sets the factor by which a bounce multiplies a ball's speed.
    gain: Gain(f64),
    /// In a level, fires at this angle in degrees, unless a shot is in flight.
    shoot: Shoot(f64),
}

impl Action {
    /// The settings after it, if it is one that sets one of them.
    pub(crate) fn applied_to(&self, settings: Settings) -> Option<Settings> {
        match *self {
            Self::FrameRate(frame_rate) => Some(Settings { frame_rate, ..settings }),
            Self::Gravity(Xy(gravity)) => Some(Settings { gravity, ..settings }),
            Self::Restitution(restitution) => Some(Settings { restitution, ..settings }),
            Self::Friction(friction) => Some(Settings { friction, ..settings }),
            Self::Drag(drag) => Some(Settings { drag, ..settings }),
            Self::Rolling(rolling) => Some(Settings { rolling, ..settings }),
            Self::Braking(braking) => Some(Settings { braking, ..settings }),
            Self::Method(method) => Some(Settings { method, ..settings }),
            Self::Substeps(substeps) => Some(Settings { substeps, ..settings }),
            _ => None,
        }
    }

    /// Whether it sets a value, so that a later one of its kind replaces it.
    pub fn is_slider(&self) -> bool {
        let is_of_balls = matches!(self, Self::Radius(_) | Self::BallCount(_) | Self::FitCount(_) | Self::Speed(_));
        let is_of_rules = matches!(self, Self::WallPace(_) | Self::LaunchSpeed(_) | Self::Gain(_));
        is_of_balls || is_of_rules || self.applied_to(Settings::default()).is_some()
    }
}

/// `[[expect]]`: what must be true after `frame` frames.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// The frames that have run by then.
    #[serde(deserialize_with = "whole")]
    pub frame: u64,
    /// Whether it was recorded and not worked out, so that `check --update` may rewrite it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recorded: bool,
    /// Whom `position`, `velocity`, `spin` and `within` are about; by default ball 0. It is an id from format
    /// version 2 on. Before that, it is a place among the balls that are left.
    #[serde(default, deserialize_with = "some_whole")]
    pub ball: Option<usize>,
    /// The wall that `shift`, `angle`, `velocity` and `spin` are about, in place of a ball.
    #[serde(default, deserialize_with = "some_whole")]
    pub wall: Option<usize>,
    /// How far that wall's pivot is from its place in the file.
    pub shift: Option<Xy>,
    /// How far that wall has turned, in degrees.
    pub angle: Option<f64>,
    /// The ball's centre.
    pub position: Option<Xy>,
    /// In units a second.
    pub velocity: Option<Xy>,
    /// In degrees a second.
    pub spin: Option<f64>,
    /// The sum of every ball's mass times its velocity.
    pub momentum: Option<Xy>,
    /// The distance allowed from each of those, and the depth allowed by `inside`; by default 1e-6.
    pub tolerance: Option<f64>,
    /// The ball's centre lies in this box.
    #[serde(default, deserialize_with = "some_corners")]
    pub within: Option<[Xy; 2]>,
    /// Every ball is inside this closed wall, and not sunk into it.
    #[serde(default, deserialize_with = "some_whole")]
    pub inside: Option<usize>,
    /// The least and greatest energy, over that at frame 0.
    pub energy_ratio: Option<Xy>,
    /// No ball is faster, in units a second.
    pub max_speed: Option<f64>,
    /// No two balls overlap by more than this share of the smaller radius.
    pub max_overlap: Option<f64>,
    /// How many balls there are.
    pub ball_count: Option<Count>,
    /// How many balls that started inside the arena are outside it.
    #[serde(default, deserialize_with = "some_whole")]
    pub escaped: Option<usize>,
    /// How many times balls have reached sensors.
    pub sensed: Option<Count>,
    /// In a level, how many targets and locks stand.
    #[serde(default, deserialize_with = "some_whole")]
    pub targets_left: Option<usize>,
    /// A hash of the bits of every ball and joint, as `carom run` prints it.
    pub state: Option<String>,
    /// Where it was read from.
    #[serde(skip)]
    pub origin: Origin,
}

impl Expect {
    /// Whether it has any key that can fail.
    pub fn expects_anything(&self) -> bool {
        let Self { frame, recorded, ball, wall, tolerance, .. } = *self;
        *self != Self { frame, recorded, ball, wall, tolerance, ..Self::default() }
    }

    /// Whether any key is about one ball.
    pub fn is_about_a_ball(&self) -> bool {
        let has_motion = self.velocity.is_some() || self.spin.is_some();
        self.position.is_some() || self.within.is_some() || has_motion && self.wall.is_none()
    }
}

//! Plain words for the slips of typing that the parser describes badly.

/// The tables that a file has any number of, and those that it has one of.
const LISTS: [&str; 11] = ["wall", "peg", "arc", "bricks", "zone", "source", "ball", "crowd", "link", "at", "expect"];
const SINGLES: [&str; 2] = ["world", "level"];
/// The keys whose values are in square brackets.
const BRACKETED: [&str; 19] = [
    "position",
    "velocity",
    "gravity",
    "center",
    "pivot",
    "axis",
    "limits",
    "anchor",
    "points",
    "angles",
    "within",
    "view",
    "launcher",
    "corner",
    "paddle",
    "shift",
    "momentum",
    "energy_ratio",
    "rows",
];

/// The keys whose values are lists of points, and the keys whose values are tables.
const NESTED: [&str; 3] = ["points", "within", "view"];
const TABLES: [&str; 6] = ["spawn", "move_ball", "hold", "throw", "move_wall", "winch"];

/// What is wrong at this offset, where the parser says `message`.
pub fn explain(text: &str, offset: usize, message: &str) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let code = code_at(text, offset);
    let is_at_comma = after.starts_with(',') && before.ends_with(|letter: char| letter.is_ascii_digit());
    let has_odd_space = after.lines().next().is_some_and(|rest| rest.contains('\u{a0}'));
    if has_odd_space {
        "there is a non-breaking space here; type an ordinary one".into()
    } else if let Some(advice) = wrong_header(code).or_else(|| wrong_brackets(code)) {
        advice
    } else if is_at_comma {
        "a decimal needs a point, not a comma".into()
    } else if message.contains("mantissa") {
        "a decimal needs a digit on each side of its point, as in 0.5".into()
    } else {
        message.replace("expected f64", "expected a number")
    }
}

/// Whether the fault lies in the brackets of a table's header, and so belongs to no key.
pub fn is_in_header(text: &str, offset: usize) -> bool {
    wrong_header(code_at(text, offset)).is_some()
}

/// The line at this offset, without its comment.
fn code_at(text: &str, offset: usize) -> &str {
    let start = text[..text.floor_char_boundary(offset)].rfind('\n').map_or(0, |end| end + 1);
    let code = text[start..].split(['\n', '#']).next().unwrap_or_default();
    code.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
}

fn wrong_header(code: &str) -> Option<String> {
    let name = code.strip_prefix('[')?.trim_matches(['[', ']', ' ']);
    let is_doubled = code.starts_with("[[");
    if LISTS.contains(&name) && !is_doubled {
        Some(format!("write [[{name}]], with two brackets on each side, since a scene can have several"))
    } else if SINGLES.contains(&name) && is_doubled {
        Some(format!("write [{name}], with one bracket on each side, since a scene has only one"))
    } else {
        None
    }
}

fn wrong_brackets(code: &str) -> Option<String> {
    let (key, value) = code.split_once('=')?;
    let is_text = value.contains(['"', '\'']);
    let has_round = value.contains('(') && value.contains(',') && !is_text;
    let has_none = BRACKETED.contains(&key.trim()) && value.contains(',') && !value.contains('[');
    let is_unnested = NESTED.contains(&key.trim())
        && value.contains(',')
        && value.matches('[').count() == value.matches(']').count()
        && !value.replace(' ', "").starts_with("[[");
    if is_unnested {
        Some("points need square brackets around each, and around them all, as in [[0, 0], [1, 2]]".into())
    } else if has_round || has_none {
        Some("a list needs square brackets, as in [1, 2]".into())
    } else if key.trim() == "to" && value.contains('[') {
        Some("`to` is the id of a ball; for a point, write `anchor`".into())
    } else if TABLES.contains(&key.trim()) && !value.contains('{') {
        Some(format!("`{}` needs its keys in curly brackets, as in {{ key = value }}", key.trim()))
    } else {
        None
    }
}

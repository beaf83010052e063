//! Plain words for the slips of typing that the parser describes badly.

/// The tables that a file has any number of, and those that it has one of.
const LISTS: [&str; 10] = ["wall", "peg", "arc", "bricks", "zone", "source", "ball", "crowd", "at", "expect"];
const SINGLES: [&str; 2] = ["world", "level"];
/// The keys whose values are in square brackets.
const BRACKETED: [&str; 16] = [
    "position",
    "velocity",
    "gravity",
    "center",
    "pivot",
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

/// What is wrong at this offset, where the parser says `message`.
pub fn explain(text: &str, offset: usize, message: &str) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let code = line
        .split('#')
        .next()
        .unwrap_or_default()
        .trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let is_at_comma = after.starts_with(',') && before.ends_with(|letter: char| letter.is_ascii_digit());
    let has_odd_space = after.lines().next().is_some_and(|rest| rest.contains('\u{a0}'));
    if has_odd_space {
        "there is a non-breaking space here; type an ordinary one".into()
    } else if let Some(advice) = wrong_header(code).or_else(|| wrong_brackets(code)) {
        advice
    } else if is_at_comma {
        "a decimal needs a point, not a comma".into()
    } else {
        message.replace("expected f64", "expected a number")
    }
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
    (has_round || has_none).then(|| "a list needs square brackets, as in [1, 2]".into())
}

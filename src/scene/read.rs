//! From text to a valid [`Scene`], or to a message that says where it went wrong.

use super::slips;
use super::validate::{Fault, VERSION};
use super::{Origin, Scene};
use serde::Deserialize;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// The largest file that is read.
pub const MOST_BYTES: u64 = 64 << 20;
/// Characters of the faulty line that a message quotes.
const QUOTED: usize = 80;

/// Why a scene could not be read or written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct SceneError {
    /// The file, unless the text came from elsewhere.
    pub file: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The key at fault and what is wrong with it.
    pub cause: String,
}

impl fmt::Display for SceneError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(out, "{}: ", file.display())?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.cause)
    }
}

impl SceneError {
    /// An error that belongs to no line.
    pub fn new(cause: impl ToString) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    /// Adds the name of the file to this error's message.
    pub fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }

    fn at(text: &str, offset: usize, key: &str, cause: &str) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
        let quote: String = line.trim().chars().take(QUOTED).filter(|letter| !letter.is_control()).collect();
        let key = if key.is_empty() { String::new() } else { format!("`{key}`: ") };
        Self { file: None, line: Some(before.matches('\n').count() + 1), cause: format!("{key}{cause}\n    {quote}") }
    }
}

/// A file's text, if it is within [`MOST_BYTES`].
pub(crate) fn read_text(path: &Path) -> Result<String, SceneError> {
    let read = || {
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(io::Error::other(format!("a scene file holds at most {} MiB", MOST_BYTES >> 20)));
        }
        // It is far likelier to be a failed write than a scene with nothing in it.
        if bytes.trim_ascii().is_empty() { Err(io::Error::other("the file is empty")) } else { Ok(bytes) }
    };
    let bytes = read().map_err(|error| SceneError::new(error).in_file(path))?;
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
        SceneError { line: Some(line), ..SceneError::new("this is not UTF-8 text; save the file as UTF-8") }
            .in_file(path)
    })
}

impl Scene {
    /// Reads and checks a file.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        Self::parse(&read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// Reads and checks a file's text.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        let malformed = |error: toml::de::Error| match error.span() {
            Some(span) => {
                let cause = slips::explain(text, span.start, error.message());
                let key = if slips::is_in_header(text, span.start) { String::new() } else { key_at(text, span.start) };
                SceneError::at(text, span.start, &key, &cause)
            }
            None => SceneError::new(error.message()),
        };
        let root = DeTable::parse(text).map_err(malformed)?;
        // A later version may well have keys that this one does not know, so it is asked first.
        if let Some(version) = root.get_ref().get("version")
            && let Ok(number) = f64::deserialize(serde::de::IntoDeserializer::into_deserializer(version.clone()))
            && !(1..=VERSION).any(|known| number == f64::from(known))
        {
            let cause = format!(
                "this is format version {number}, and this Carom reads versions 1 to {VERSION}; a later one needs a newer Carom"
            );
            return Err(SceneError::at(text, version.span().start, "version", &cause));
        }
        let mut scene = Self::deserialize(Deserializer::from(root)).map_err(malformed)?;
        scene.validate().map_err(|fault| locate(text, &fault))?;
        for (_, origins) in scene.origins() {
            for (index, origin) in origins.into_iter().enumerate() {
                *origin = Origin(Some(index));
            }
        }
        Ok(scene)
    }

    /// Checks a scene that was made or edited in memory.
    pub fn check(&self) -> Result<(), SceneError> {
        self.validate().map_err(|fault| SceneError::new(format!("`{}`: {}", fault.path(), fault.cause)))
    }

    /// Each list of tables, by name.
    pub(super) fn origins(&mut self) -> [(&'static str, Vec<&mut Origin>); 11] {
        macro_rules! of {
            ($($name:literal: $list:ident),+) => { [$(($name, self.$list.iter_mut().map(|item| &mut item.origin).collect())),+] };
        }
        of!("wall": walls, "peg": pegs, "arc": arcs, "bricks": pictures, "zone": zones, "source": sources,
            "ball": balls, "crowd": crowds, "link": links, "at": cues, "expect": expects)
    }
}

impl Fault {
    fn path(&self) -> String {
        match self.index {
            Some(index) => format!("{}[{index}].{}", self.table, self.key),
            None if self.table.is_empty() => self.key.into(),
            None => format!("{}.{}", self.table, self.key),
        }
    }
}

/// Parsing again costs nothing for a good file, and spares every value from carrying its place.
pub(super) fn locate(text: &str, fault: &Fault) -> SceneError {
    let (root, _) = DeTable::parse_recoverable(text);
    let list = root.get_ref().get(if fault.table.is_empty() { fault.key } else { fault.table });
    let table = list.and_then(|list| fault.index.map_or(Some(list), |index| list.get_ref().get(index)));
    let place = table.map(|table| table.get_ref().get(fault.key).unwrap_or(table));
    let place = place.map(|place| fault.item.and_then(|item| place.get_ref().get(item)).unwrap_or(place));
    SceneError::at(text, place.map_or(0, |place| place.span().start), &fault.path(), &fault.cause)
}

/// The path of the last key or table that starts at or before `offset`.
fn key_at(text: &str, offset: usize) -> String {
    fn search(value: &Spanned<DeValue>, path: &str, offset: usize, best: &mut (usize, String)) {
        let mut visit = |start: usize, path: String, value| {
            if (best.0..=offset).contains(&start) {
                *best = (start, path.clone());
            }
            search(value, &path, offset, best);
        };
        match value.get_ref() {
            DeValue::Table(table) => {
                let dot = if path.is_empty() { "" } else { "." };
                for (key, value) in table {
                    visit(key.span().start, format!("{path}{dot}{}", key.get_ref()), value);
                }
            }
            DeValue::Array(items) => {
                let tables = items.iter().enumerate().filter(|(_, item)| item.get_ref().is_table());
                for (index, item) in tables {
                    visit(item.span().start, format!("{path}[{index}]"), item);
                }
            }
            _ => {}
        }
    }
    // The text up to the fault is enough, and a damaged remainder could be slow to skip.
    let end = text.get(offset..).and_then(|rest| rest.find('\n')).map_or(text.len(), |length| offset + length);
    let (root, _) = DeTable::parse_recoverable(&text[..end]);
    let mut best = (0, String::new());
    search(&Spanned::new(root.span(), DeValue::Table(root.into_inner())), "", offset, &mut best);
    best.1.chars().take(QUOTED).filter(|letter| !letter.is_control()).collect()
}

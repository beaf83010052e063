//! Adding to and removing from a list in brackets, so that each item keeps its comments.
//!
//! `toml_edit` gives the comment after an item's comma to the next item, so the gaps are shared out anew.

use toml_edit::{Array, InlineTable, RawString, Value};

struct Commented {
    /// The lines above it, and its indent.
    before: String,
    value: Value,
    /// The rest of its line, after the comma.
    after: String,
}

pub(super) struct InlineList {
    /// The rest of the line that the list opens on.
    opening: String,
    old: Vec<Option<Commented>>,
    new: Vec<Commented>,
    closing: String,
    /// The indent of an item, if each has a line of its own.
    indent: Option<String>,
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// The rest of the line on which a gap begins, and what follows that.
fn split(gap: &str) -> (String, String) {
    let (rest_of_line, next) = gap.split_at(gap.find('\n').map_or(0, |end| end + 1));
    (rest_of_line.into(), next.into())
}

impl InlineList {
    pub fn take_apart(array: &Array) -> Self {
        let mut values: Vec<Value> = array.iter().cloned().collect();
        let mut last_gap = text(Some(array.trailing())).to_owned();
        if let Some(last) = values.last_mut()
            && !array.trailing_comma()
        {
            last_gap.insert_str(0, text(last.decor().suffix()));
            last.decor_mut().set_suffix("");
        }
        let gaps = values.iter().map(|value| text(value.decor().prefix())).chain([last_gap.as_str()]);
        let (line_ends, mut line_starts): (Vec<String>, Vec<String>) = gaps.map(split).unzip();
        let closing = line_starts.pop().unwrap_or_default();
        let is_spread = line_ends.last().is_some_and(|end| !end.is_empty());
        let indent =
            line_starts.last().and_then(|start| start.rsplit('\n').next()).filter(|_| is_spread).map(str::to_owned);
        let mut line_ends = line_ends.into_iter();
        let opening = line_ends.next().unwrap_or_default();
        let items = values.into_iter().zip(line_starts).zip(line_ends);
        let old = items.map(|((value, before), after)| Some(Commented { before, value, after })).collect();
        Self { opening, old, new: Vec::new(), closing, indent }
    }

    /// Puts the item that was at this place next in the list.
    pub fn keep(&mut self, place: usize) -> Option<&mut Value> {
        let item = self.old.get_mut(place)?.take()?;
        Some(&mut self.new.push_mut(item).value)
    }

    pub fn add(&mut self, value: Value) {
        let (before, after) = match &self.indent {
            Some(indent) => (indent.clone(), "\n"),
            None if self.new.is_empty() => (String::new(), ""),
            None => (" ".into(), ""),
        };
        self.new.push(Commented { before, value: value.decorated("", ""), after: after.into() });
    }

    pub fn put_together(self, array: &mut Array) {
        array.clear();
        let mut line_end = self.opening;
        for Commented { before, mut value, after } in self.new {
            value.decor_mut().set_prefix(line_end + &before);
            array.push_formatted(value);
            line_end = after;
        }
        array.set_trailing(line_end + &self.closing);
    }
}

/// Gives `last_key` back the rest of its line, which `toml_edit` keeps at the end of the table, behind any new keys.
pub(super) fn keep_line_end(table: &mut InlineTable, last_key: Option<&str>) {
    let (line_end, closing) = split(text(Some(table.trailing())));
    let Some(last) = last_key.and_then(|key| table.key(key)).filter(|_| !line_end.is_empty()) else { return };
    let indent = text(last.leaf_decor().prefix()).rsplit('\n').next().unwrap_or_default().to_owned();
    let mut before = line_end;
    for (mut key, value) in table.iter_mut().skip_while(|(key, _)| Some(key.get()) != last_key).skip(1) {
        key.leaf_decor_mut().set_prefix(std::mem::replace(&mut before, "\n".into()) + &indent);
        value.decor_mut().set_suffix("");
    }
    table.set_trailing(before + &closing);
}

//! Saving: only what has changed is rewritten, so a hand-written file keeps its comments and layout.

use super::inline::{InlineList, keep_line_end};
use super::read::{MOST_BYTES, SceneError};
use super::tables::Scene;
use super::validate::VERSION;
use serde::Serialize;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

const BYTE_ORDER_MARK: char = '\u{feff}';

impl Scene {
    /// The scene as a file's text. `original` is the text that it was parsed from, or empty.
    pub fn to_text(&self, original: &str) -> Result<String, SceneError> {
        self.check()?;
        let old = values_of(&Self::parse(original)?)?;
        let new = values_of(self)?;
        let mut document: DocumentMut = original.parse().map_err(SceneError::new)?;
        let lists = self
            .clone()
            .origins()
            .map(|(key, origins)| (key, origins.iter().map(|origin| origin.0).collect::<Vec<_>>()));
        let mut heading = String::new();
        let mut is_changed = false;
        for key in changed_keys(&old, &new) {
            let (before, after) = (old.get(key), new.get(key));
            is_changed = true;
            if let Some((_, origins)) = lists.iter().find(|(list, _)| *list == key) {
                let list = ListChange { old: items_of(before), new: items_of(after), origins };
                heading += &list.make_in(&mut document, key);
                continue;
            }
            if after.is_some_and(Value::is_inline_table) && !document.contains_key(key) {
                document.insert(key, Item::Table(Table::new()));
            }
            merge_key(document.as_table_mut(), key, before, after);
        }
        let text =
            if is_changed { in_the_style_of(original, &format!("{heading}{document}")) } else { original.into() };
        if text.len() as u64 > MOST_BYTES {
            return Err(SceneError::new("the scene is too large to be read again, so it was not saved"));
        }
        // An empty file is refused when it is read.
        Ok(if text.trim().is_empty() { format!("version = {VERSION}\n") } else { text })
    }
}

/// With `[world]` even where it has only defaults, so that a file's table outlives its last odd value.
fn values_of(scene: &Scene) -> Result<InlineTable, SceneError> {
    fn table(value: &impl Serialize) -> Result<InlineTable, SceneError> {
        let document = toml_edit::ser::to_document(value).map_err(SceneError::new)?;
        Ok(document.into_table().into_inline_table())
    }
    let mut values = table(scene)?;
    values.insert("world", table(&scene.world)?.into());
    Ok(values)
}

/// Gives the text the original's line ends and byte-order mark, which `toml_edit` drops.
fn in_the_style_of(original: &str, text: &str) -> String {
    let mut text = text.trim_start_matches([BYTE_ORDER_MARK, '\n']).to_owned();
    if original.starts_with(BYTE_ORDER_MARK) {
        text.insert(0, BYTE_ORDER_MARK);
    }
    let is_mostly_crlf = 2 * original.matches("\r\n").count() > original.matches('\n').count();
    if is_mostly_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}

fn changed_keys<'a>(old: &'a InlineTable, new: &'a InlineTable) -> impl Iterator<Item = &'a str> {
    let removed = old.iter().filter(|(key, _)| !new.contains_key(key));
    let keys = new.iter().chain(removed).map(|(key, _)| key);
    keys.filter(|key| !same(old.get(key), new.get(key)))
}

/// Compares two values by their text, which tells apart any two floats.
fn same(a: Option<&Value>, b: Option<&Value>) -> bool {
    let text = |value: &Value| value.clone().decorated("", "").to_string();
    a.map(text) == b.map(text)
}

fn items_of(list: Option<&Value>) -> Vec<&Value> {
    list.and_then(Value::as_array).into_iter().flatten().collect()
}

/// Changes a key of the file's table from `old` to `new`.
fn merge_key(table: &mut dyn TableLike, key: &str, old: Option<&Value>, new: Option<&Value>) {
    match (table.get_mut(key), new) {
        (_, None) => _ = table.remove(key),
        (Some(Item::Value(written)), Some(new)) => merge_value(written, old, new),
        (Some(Item::Table(written)), Some(new)) => merge_table(written, old, new),
        (_, Some(new)) => _ = table.insert(key, Item::Value(laid_out(new))),
    }
}

/// The rows of a picture have a line each, so that it can be seen.
fn laid_out(value: &Value) -> Value {
    let mut value = on_one_line(value);
    if let Some(rows) = value.as_array_mut().filter(|list| list.iter().any(Value::is_str)) {
        for row in rows.iter_mut() {
            row.decor_mut().set_prefix("\n    ");
        }
        rows.set_trailing_comma(true);
        rows.set_trailing("\n");
    }
    value
}

fn merge_table(written: &mut dyn TableLike, old: Option<&Value>, new: &Value) {
    let empty = InlineTable::new();
    let old = old.and_then(Value::as_inline_table).unwrap_or(&empty);
    let new = new.as_inline_table().unwrap_or(&empty);
    for key in changed_keys(old, new) {
        merge_key(written, key, old.get(key), new.get(key));
    }
}

/// The comments around a value stay, and so do those inside it.
fn merge_value(written: &mut Value, old: Option<&Value>, new: &Value) {
    match written {
        _ if same(old, Some(new)) => {}
        Value::InlineTable(table) if new.is_inline_table() => {
            let last_key = table.iter().last().map(|(key, _)| key.to_owned());
            merge_table(table, old, new);
            keep_line_end(table, last_key.as_deref());
        }
        Value::Array(array) if new.is_array() => {
            let new = items_of(Some(new));
            let origins: Vec<_> = (0..new.len()).map(Some).collect();
            ListChange { old: items_of(old), new, origins: &origins }.make_in_array(array);
        }
        _ => {
            let decor = written.decor().clone();
            *written = on_one_line(new);
            *written.decor_mut() = decor;
        }
    }
}

/// A line break in a string is written as an escape, so that no change of line ends can alter it.
fn on_one_line(value: &Value) -> Value {
    let broken = value.as_str().filter(|text| text.contains('\n'));
    // A JSON string is a TOML string, but for this one character.
    let quoted = broken.map(|text| serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f"));
    quoted.and_then(|quoted| quoted.parse().ok()).unwrap_or_else(|| value.clone())
}

struct ListChange<'a> {
    old: Vec<&'a Value>,
    new: Vec<&'a Value>,
    /// For each new item, its place in the old list.
    origins: &'a [Option<usize>],
}

impl ListChange<'_> {
    /// Returns the comment at the head of the file, if the table that carried it has gone.
    fn make_in(&self, document: &mut DocumentMut, key: &str) -> String {
        if let Some(array) = document.get_mut(key).and_then(Item::as_array_mut) {
            self.make_in_array(array);
            return String::new();
        }
        let written = document.remove(key).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
        let mut written: Vec<Option<Table>> = written.into_iter().map(Some).collect();
        let mut merged = ArrayOfTables::new();
        for (new, origin) in self.in_order() {
            let kept = origin.and_then(|place| written.get_mut(place)?.take());
            let old = origin.filter(|_| kept.is_some()).map(|place| self.old[place]);
            let mut table = kept.unwrap_or_default();
            merge_table(&mut table, old, new);
            merged.push(table);
        }
        // New tables at the head of the list must not sort after those that follow them.
        // A list that is new to the file goes at its end.
        let first_place = merged.iter().find_map(Table::position).or(Some(isize::MAX));
        for table in merged.iter_mut().take_while(|table| table.position().is_none()) {
            table.set_position(first_place);
        }
        document.insert(key, Item::ArrayOfTables(merged));
        let first_of_file = written.into_iter().flatten().find(|table| table.position() == Some(1));
        first_of_file.and_then(|table| Some(table.decor().prefix()?.as_str()?.to_owned())).unwrap_or_default()
    }

    fn make_in_array(&self, array: &mut toml_edit::Array) {
        let mut list = InlineList::take_apart(array);
        for (new, origin) in self.in_order() {
            match origin.and_then(|place| list.keep(place)) {
                Some(written) => merge_value(written, origin.and_then(|place| self.old.get(place).copied()), new),
                None => list.add(new.clone()),
            }
        }
        list.put_together(array);
    }

    /// Each new item, with its old place if keeping that keeps the list in order.
    fn in_order(&self) -> impl Iterator<Item = (&Value, Option<usize>)> {
        let mut earliest = 0;
        self.new.iter().zip(self.origins).map(move |(&new, origin)| {
            let origin = origin.filter(|&place| place >= earliest);
            earliest = origin.map_or(earliest, |place| place + 1);
            (new, origin)
        })
    }
}

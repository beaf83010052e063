//! Saving: only what has changed is rewritten, so a hand-written file keeps its comments and layout.

use super::{Scene, SceneError};
use std::io::{self, Write};
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

impl Scene {
    /// The scene as a file's text. `original` is the text that it was parsed from, or empty.
    pub fn to_text(&self, original: &str) -> Result<String, SceneError> {
        self.check()?;
        let plain = |scene: &Self| toml_edit::ser::to_document(scene).map(|text| text.into_table().into_inline_table());
        let old = plain(&Self::parse(original)?).map_err(SceneError::new)?;
        let new = plain(self).map_err(SceneError::new)?;
        let mut document: DocumentMut = original.parse().map_err(SceneError::new)?;
        let mut copy = self.clone();
        let lists =
            copy.origins().map(|(name, origins)| (name, origins.iter().map(|origin| origin.0).collect::<Vec<_>>()));
        let mut orphaned = String::new();
        for key in keys(&old, &new) {
            let (before, after) = (old.get(key), new.get(key));
            if same(before, after) {
                continue;
            }
            if let Some((_, origins)) = lists.iter().find(|(name, _)| *name == key) {
                let written =
                    document.remove(key).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
                let tables = merge_list(written, &tables_of(before), &tables_of(after), origins, &mut orphaned);
                document.insert(key, Item::ArrayOfTables(tables));
            } else if let Some(Value::InlineTable(after)) = after {
                let mut table = document.remove(key).and_then(|item| item.into_table().ok()).unwrap_or_default();
                merge(&mut table, before.and_then(Value::as_inline_table).unwrap_or(&InlineTable::new()), after);
                document.insert(key, Item::Table(table));
            } else {
                put(&mut document, key, after);
            }
        }
        let text = format!("{orphaned}{document}");
        if text.len() as u64 > super::MOST_BYTES {
            return Err(SceneError::new("the scene is too large to be read again, so it was not saved"));
        }
        // An empty file is refused when it is read.
        Ok(if text.trim().is_empty() {
            format!("version = {}\n", super::VERSION)
        } else {
            text.trim_start_matches('\n').to_owned()
        })
    }
}

fn keys<'a>(old: &'a InlineTable, new: &'a InlineTable) -> impl Iterator<Item = &'a str> {
    new.iter().chain(old.iter().filter(|(key, _)| !new.contains_key(key))).map(|(key, _)| key)
}

/// By their text, which tells apart any two floats.
fn same(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.map(Value::to_string) == b.map(Value::to_string)
}

fn tables_of(list: Option<&Value>) -> Vec<&InlineTable> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_inline_table).collect()
}

fn merge_list(
    written: ArrayOfTables,
    old: &[&InlineTable],
    new: &[&InlineTable],
    origins: &[Option<usize>],
    orphaned: &mut String,
) -> ArrayOfTables {
    let mut written: Vec<Option<Table>> = written.into_iter().map(Some).collect();
    let mut earliest = 0;
    let merged = new.iter().zip(origins).map(|(new, origin)| {
        // A table keeps its place in the file only while that keeps the list in order.
        let kept =
            origin.filter(|&index| index >= earliest).and_then(|index| Some((index, written.get_mut(index)?.take()?)));
        let (mut table, old) = match kept {
            Some((index, table)) => {
                earliest = index + 1;
                (table, old[index])
            }
            None => (Table::new(), &InlineTable::new()),
        };
        merge(&mut table, old, new);
        table
    });
    let mut merged: ArrayOfTables = merged.collect();
    // New tables at the head of the list must not sort after those that follow them.
    // A list that is new to the file goes at its end.
    let first_place = merged.iter().find_map(Table::position).or(Some(isize::MAX));
    merged.iter_mut().take_while(|table| table.position().is_none()).for_each(|table| table.set_position(first_place));
    // The comment above a file's first table is about the file, and outlives that table.
    for table in written.into_iter().flatten().filter(|table| table.position() == Some(1)) {
        orphaned.extend(table.decor().prefix().and_then(|prefix| prefix.as_str()));
    }
    merged
}

fn merge(table: &mut Table, old: &InlineTable, new: &InlineTable) {
    keys(old, new).filter(|key| !same(old.get(key), new.get(key))).for_each(|key| put(table, key, new.get(key)));
}

/// Replaces or removes a value. The comments around a replaced one stay.
fn put(table: &mut Table, key: &str, value: Option<&Value>) {
    match (table.get_mut(key), value) {
        (Some(Item::Value(written)), Some(value)) => {
            let decor = written.decor().clone();
            *written = value.clone();
            *written.decor_mut() = decor;
        }
        (_, Some(value)) => drop(table.insert(key, Item::Value(value.clone()))),
        (_, None) => drop(table.remove(key)),
    }
}

/// Replaces the file whole or not at all. A link is followed, and the file keeps its permissions.
pub fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    if let Ok(existing) = path.metadata() {
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

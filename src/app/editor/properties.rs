//! The fields of the selection. Of several items of one kind, those of the first are shown, and a change goes to all.

use super::edit::{Edit, Header};
use super::item::Item;
use super::{fields, machine_fields};
use crate::scene::{Barrier, Form, Scene};
use bevy_egui::egui::Ui;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeSet;

pub fn properties(ui: &mut Ui, selection: &BTreeSet<Item>, scene: &Scene) -> Option<Edit> {
    if selection.iter().all(|&item| item == Item::Launcher) {
        return whole_scene(ui, scene);
    }
    let mut barriers = Vec::new();
    let (mut balls, mut crowds, mut pictures) = (Vec::new(), Vec::new(), Vec::new());
    let (mut zones, mut sources, mut links) = (Vec::new(), Vec::new(), Vec::new());
    for &item in selection {
        match item {
            Item::Barrier(form, index) => barriers.push(((form, index), scene.barrier(form, index)?)),
            Item::Ball(index) => balls.push((index, scene.balls.get(index)?)),
            Item::Crowd(index) => crowds.push((index, scene.crowds.get(index)?)),
            Item::Picture(index) => pictures.push((index, scene.pictures.get(index)?)),
            Item::Zone(index) => zones.push((index, scene.zones.get(index)?)),
            Item::Source(index) => sources.push((index, scene.sources.get(index)?)),
            Item::Link(index) => links.push((index, scene.links.get(index)?)),
            Item::Launcher => {}
        }
    }
    let mut edits = barrier_edits(ui, &barriers, scene);
    edits.extend(numbered(ui, ["Ball", "balls"], &balls, fields::ball, Edit::SetBall));
    edits.extend(numbered(ui, ["Crowd", "crowds"], &crowds, fields::crowd, Edit::SetCrowd));
    edits.extend(numbered(ui, ["Bricks", "pictures"], &pictures, fields::picture, Edit::SetPicture));
    edits.extend(numbered(ui, ["Zone", "zones"], &zones, fields::zone, Edit::SetZone));
    edits.extend(numbered(ui, ["Source", "sources"], &sources, fields::source, Edit::SetSource));
    let show_link = |ui: &mut Ui, link: &mut _, is_alone| machine_fields::link(ui, link, is_alone, scene);
    edits.extend(numbered(ui, ["Link", "links"], &links, show_link, Edit::SetLink));
    (!edits.is_empty()).then_some(Edit::Several(edits))
}

fn barrier_edits(ui: &mut Ui, barriers: &[((Form, usize), &Barrier)], scene: &Scene) -> Vec<Edit> {
    let Some(&((form, index), _)) = barriers.first() else { return Vec::new() };
    let is_alone = barriers.len() == 1;
    let title = if is_alone { format!("{} {index}", form.table()) } else { format!("{} walls", barriers.len()) };
    let edited = together(ui, &title, barriers, |ui, barrier| {
        fields::barrier(ui, form, barrier, is_alone, |ui, barrier| {
            machine_fields::joint(ui, barrier, scene.wall_number(form, index), scene);
        });
    });
    edited.into_iter().map(|((form, index), new)| Edit::SetBarrier(form, index, new)).collect()
}

/// `show` is told whether the item is alone, and so has a place to show.
fn numbered<T: Clone + PartialEq + Serialize + DeserializeOwned>(
    ui: &mut Ui,
    [one, several]: [&str; 2],
    items: &[(usize, &T)],
    show: impl Fn(&mut Ui, &mut T, bool),
    set: fn(usize, T) -> Edit,
) -> Vec<Edit> {
    let title = if let [(index, _)] = items { format!("{one} {index}") } else { format!("{} {several}", items.len()) };
    let edited = together(ui, &title, items, |ui, item| show(ui, item, items.len() == 1));
    edited.into_iter().map(|(index, new)| set(index, new)).collect()
}

/// If the first is changed: all of them, each with the same keys changed.
fn together<K: Copy, T: Clone + PartialEq + Serialize + DeserializeOwned>(
    ui: &mut Ui,
    title: &str,
    items: &[(K, &T)],
    show: impl FnOnce(&mut Ui, &mut T),
) -> Vec<(K, T)> {
    let Some(&(_, first)) = items.first() else { return Vec::new() };
    let Some(edited) = fields::edit(ui, title, first, show) else { return Vec::new() };
    let keys = |item: &T| toml::Table::try_from(item).unwrap_or_default();
    let (old, new) = (keys(first), keys(&edited));
    let changed = |item: &T| {
        let mut own = keys(item);
        own.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
        own.extend(new.clone().into_iter().filter(|(key, value)| old.get(key) != Some(value)));
        own.try_into().unwrap_or_else(|_| item.clone())
    };
    items.iter().map(|&(place, item)| (place, changed(item))).collect()
}

fn whole_scene(ui: &mut Ui, scene: &Scene) -> Option<Edit> {
    let edited = fields::edit(ui, "Scene", &Header::of(scene), fields::header);
    let (cues, expects) = (scene.cues.len(), scene.expects.len());
    if cues + expects > 0 && ui.button(format!("Remove cues ({cues}) and expectations ({expects})")).clicked() {
        return Some(Edit::RemoveScript);
    }
    edited.map(Edit::SetHeader)
}

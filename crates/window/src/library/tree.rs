//! The rows of the library: sections and their folders as a tree, or else the answers to a search.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::catalogue::Listing;

#[derive(Clone)]
pub struct Section {
    pub title: String,
    pub listings: Arc<[Listing]>,
    pub is_bundled: bool,
    /// The path of the folder or zip, if this section is one that the user added.
    pub added: Option<PathBuf>,
}

impl PartialEq for Section {
    fn eq(&self, other: &Self) -> bool {
        self.title == other.title && Arc::ptr_eq(&self.listings, &other.listings)
    }
}

/// A section, or a folder in one.
pub struct Folder {
    /// A key that tells this folder from every other.
    pub key: String,
    pub name: String,
    pub count: usize,
    pub is_open: bool,
}

pub enum Content {
    Folder(Folder),
    /// A pattern, given by its index in the section's listings.
    PatternFile(usize),
}

pub struct Row {
    pub section: usize,
    pub depth: usize,
    pub content: Content,
}

/// The library's sections and their rows. Working the rows out takes too long for every frame, so that is done only
/// when something has changed.
#[derive(Default)]
pub struct LibraryTree {
    sections: Vec<Section>,
    search: String,
    /// Whether each folder that the user has opened or closed is open, by the folder's key.
    chosen: BTreeMap<String, bool>,
    rows: Vec<Row>,
}

impl LibraryTree {
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn section(&self, row: &Row) -> &Section {
        &self.sections[row.section]
    }

    /// Returns a key that tells a row from the others, even after the rows have been worked out again.
    pub fn key_of<'a>(&'a self, row: &'a Row) -> (&'a str, &'a str) {
        let section = self.section(row);
        match &row.content {
            Content::Folder(folder) => (&section.title, &folder.key),
            Content::PatternFile(index) => (&section.title, &section.listings[*index].key),
        }
    }

    pub fn update(&mut self, sections: Vec<Section>, search: &str) {
        let search = search.trim().to_lowercase();
        if self.sections != sections || self.search != search {
            self.sections = sections;
            self.search = search;
            self.work_out();
        }
    }

    pub fn set_open(&mut self, key: String, is_open: bool) {
        self.chosen.insert(key, is_open);
        self.work_out();
    }

    fn work_out(&mut self) {
        if !self.search.is_empty() {
            self.rows = self.answers();
            return;
        }
        let mut rows = Vec::new();
        for (index, section) in self.sections.iter().enumerate() {
            let key = format!("{} {:?}", section.title, section.added);
            self.add_folder(&mut rows, index, 0, key, 0..section.listings.len());
        }
        self.rows = rows;
    }

    /// Adds the row of the folder that holds these of a section's listings, and its contents if it is open.
    fn add_folder(
        &self,
        rows: &mut Vec<Row>,
        section: usize,
        depth: usize,
        key: String,
        range: Range<usize>,
    ) {
        let Section { title, listings, is_bundled, .. } = &self.sections[section];
        let within = &listings[range.clone()];
        let name = if depth == 0 { title } else { &within[0].folders[depth - 1] };
        let is_open = self.chosen.get(&key).copied().unwrap_or(*is_bundled);
        let folder = Folder { key: key.clone(), name: name.clone(), count: within.len(), is_open };
        rows.push(Row { section, depth, content: Content::Folder(folder) });
        if !is_open {
            return;
        }
        let own_count = within.partition_point(|listing| listing.folders.len() == depth);
        let mut start = range.start + own_count;
        for inner in within[own_count..].chunk_by(|a, b| a.folders[depth] == b.folders[depth]) {
            let inner_key = format!("{key}/{}", inner[0].folders[depth]);
            self.add_folder(rows, section, depth + 1, inner_key, start..start + inner.len());
            start += inner.len();
        }
        rows.extend(range.take(own_count).map(|index| Row {
            section,
            depth,
            content: Content::PatternFile(index),
        }));
    }

    fn answers(&self) -> Vec<Row> {
        let mut listed = HashSet::new();
        let mut answers = Vec::new();
        for (section, Section { listings, is_bundled, .. }) in self.sections.iter().enumerate() {
            for (index, listing) in listings.iter().enumerate() {
                if let Some(rank) = listing.rank(&self.search)
                    && listed.insert(&listing.key)
                {
                    // The bundled patterns are few and well chosen, so they lead among equals.
                    answers.push((rank, !is_bundled, section, index));
                }
            }
        }
        answers.sort();
        answers
            .into_iter()
            .map(|(.., section, index)| Row { section, depth: 0, content: Content::PatternFile(index) })
            .collect()
    }
}

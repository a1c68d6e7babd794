//! The ways in which a document begins.

use std::path::PathBuf;

use lightcone_core::control::Control;
use lightcone_core::editor::Editor;
use lightcone_core::error::Result;
use lightcone_core::formats::{Comment, Holdings, PatternFile, Topic};
use lightcone_core::rule::Rule;

use super::drawings::KeptDrawings;
use super::file::{FileVersion, OwnFile};
use super::owner::Document;
use super::recovery::RecoveryFile;
use super::resources::Resources;
use super::snapshot::Snapshot;
use super::source::Source;
use super::study::description_of;

/// Makes a document from a source. `usual_rule` is the rule for an empty pattern, or for a soup that names none.
pub fn open(
    source: &Source,
    usual_rule: &Rule,
    resources: &mut Resources,
    control: &Control,
) -> Result<Document> {
    if let Source::Recovery(file) = source {
        return recover(file, resources, control);
    }
    // The version is taken before reading, so that a change made during the reading is noticed later.
    let version = source.path().and_then(|path| FileVersion::of(path));
    let PatternFile { mut pattern, mut comments, dropped, .. } = resources.read(source, control)?;
    if let Some(rule) = source.rule(usual_rule) {
        pattern = resources.store.build(control, |builder| pattern.with_rule(builder, rule))?;
    }
    if let Source::Object(object) = source {
        let description = description_of(&pattern, &mut resources.engine, control)?;
        let remarks = description.into_iter().chain(object.origin.clone());
        comments.extend(remarks.map(|text| Comment { topic: Topic::Remark, text }));
    }
    let own_file = |path: &PathBuf| OwnFile {
        version,
        holdings: Some(Holdings::of(&pattern, dropped)),
        ..OwnFile::new(path)
    };
    let file = source.path().map(own_file);
    let mut document = Document::new(Editor::new(pattern, comments.into()), source.name());
    document.file = file;
    document.is_browsed = source.is_browsed();
    document.is_fleeting = source.is_fleeting();
    document.untouched_soup = matches!(source, Source::Soup(..)).then(|| document.revision());
    Ok(document)
}

fn recover(file: &RecoveryFile, resources: &mut Resources, control: &Control) -> Result<Document> {
    let restored = file.restore(resources.reader(control)?)?;
    let mut document = Document::new(restored.editor, restored.name);
    document.file = restored.path.as_deref().map(OwnFile::new);
    document.saved = None;
    document.kept_drawings = KeptDrawings::none();
    Ok(document)
}

/// Copies a document. The copy has no file, so that saving it cannot replace the original's, and edits that it shares
/// with the original are unsaved in both.
pub fn duplicate(original: &Document) -> Document {
    let mut copy = original.clone();
    copy.name = format!("Copy of {}", original.name);
    // The original's file does not keep the copy safe, since the original can be saved over it.
    if copy.file.take().is_some() {
        copy.saved = None;
    }
    copy.is_browsed = false;
    copy.untouched_soup = None;
    copy.replaced_file = None;
    copy
}

/// Makes a document that holds only what a snapshot shows, to replace one whose history can no longer be trusted.
pub fn from_snapshot(snapshot: &Snapshot) -> Document {
    let editor = Editor::new(snapshot.pattern.clone(), snapshot.comments.clone());
    let mut document = Document::new(editor, snapshot.name.clone());
    document.file = snapshot.path.as_deref().map(OwnFile::new);
    if snapshot.unsaved.is_some() {
        document.saved = None;
        document.kept_drawings = KeptDrawings::none();
    }
    document
}

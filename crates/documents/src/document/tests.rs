use std::path::Path;
use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::editor::{Command, Pen};
use lightcone_core::error::{Error, Result};
use lightcone_core::geom::{Point, Rect};
use lightcone_core::options::Options;
use lightcone_patterns::Bundled;
use naive::Cells;

use super::*;

const GLIDER: &str = "bo$2bo$3o!";

struct Desk {
    workspace: Workspace,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new(memory: usize) -> Self {
        Self {
            workspace: Workspace::new(&Options::default().limited_to(memory, 2)).unwrap(),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn send(&mut self, id: DocumentId, message: Message) -> Result<Outcome> {
        self.workspace.handle(id, &message, &Control::new())
    }

    fn try_open(&mut self, source: Source) -> Result<DocumentId> {
        let id = DocumentId::unique();
        self.send(id, Message::Open { source, like: None })?;
        Ok(id)
    }

    fn open(&mut self, source: Source) -> DocumentId {
        self.try_open(source).unwrap()
    }

    fn open_file(&mut self, name: &str, text: &str) -> DocumentId {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        self.open(Source::File(path))
    }

    fn ask(&mut self, id: DocumentId, request: impl Into<Request>) -> Outcome {
        self.send(id, Message::Request(request.into())).unwrap()
    }

    fn snapshot(&self, id: DocumentId) -> Snapshot {
        self.workspace.snapshot(id, Watch::default()).unwrap()
    }

    fn draw(&mut self, id: DocumentId, y: i64) {
        self.ask(
            id,
            Command::Draw { from: Point::new(-20, y), to: Point::new(-18, y), state: 1, pen: Pen::Add },
        );
    }

    fn fill(&mut self, id: DocumentId, side: u16, seed: u64) -> Result<Outcome> {
        self.ask(id, Command::Select(Some(Rect::new(Point::default(), side, side))));
        self.send(id, Message::Request(Command::RandomFill { density: 0.4, seed }.into()))
    }

    fn go_to(&mut self, id: DocumentId, generation: u32) -> Cells {
        self.ask(id, Command::GoTo(generation.into()));
        naive::cells(&self.snapshot(id).pattern.plane)
    }

    /// Saves, and returns the losses that stopped it.
    fn save(&mut self, id: DocumentId, accepted: &[Loss]) -> Vec<Loss> {
        match self.ask(id, Request::Save { accepted: accepted.to_vec() }) {
            Outcome::Saved(_) => Vec::new(),
            Outcome::Asks(Question::Overwrite { losses, .. }) => losses,
            _ => panic!("the document has no file"),
        }
    }

    fn recover(&mut self) -> Result<DocumentId> {
        let file = RecoveryFile::claim_abandoned(self.folder.path()).pop().unwrap();
        self.try_open(Source::Recovery(Arc::new(file)))
    }
}

fn soup(seed: u64) -> Source {
    Source::Soup(
        lightcone_core::soups::Recipe { size: 256, percent: 40, symmetry: Default::default(), seed },
        None,
    )
}

#[test]
fn replacing_a_generation_is_asked_about_once_for_each_file() {
    let mut desk = Desk::new(8 << 20);
    let id = desk.open_file("a.rle", GLIDER);
    desk.draw(id, 0);
    assert_eq!(desk.save(id, &[]), []);
    desk.go_to(id, 4);
    let losses = desk.save(id, &[]);
    assert_eq!(losses, [Loss::Generation(0u8.into())]);
    assert_eq!(desk.save(id, &losses), []);
    desk.go_to(id, 8);
    assert_eq!(desk.save(id, &[]), []);

    let path = desk.folder.path().join("b.rle");
    desk.ask(id, Request::Write(Output::Pattern, Destination { path, may_replace: false }));
    desk.go_to(id, 12);
    assert_eq!(desk.save(id, &[]), [Loss::Generation(8u8.into())]);
}

#[test]
fn agreeing_to_one_loss_is_not_agreeing_to_another() {
    let mut desk = Desk::new(8 << 20);
    let id = desk.open_file("a.cells", "OO\nOO\n");
    desk.draw(id, -9);
    let position = [Loss::Part("the position")];
    assert_eq!(desk.save(id, &[]), position);
    assert_eq!(desk.save(id, &position), []);
    desk.go_to(id, 2);
    assert_eq!(desk.save(id, &[]), [Loss::Generation(0u8.into()), Loss::Part("the generation")]);
}

#[test]
fn saving_in_a_format_that_drops_the_rule_leaves_the_document_unsaved_until_that_is_agreed() {
    let mut desk = Desk::new(8 << 20);
    let id = desk.open_file("a.rle", "x = 1, y = 1, rule = B36/S23\no!");
    let path = desk.folder.path().join("b.cells");
    desk.ask(id, Request::Write(Output::Pattern, Destination { path, may_replace: false }));
    assert!(desk.snapshot(id).unsaved.is_some());
    let losses = desk.save(id, &[]);
    assert!(losses.contains(&Loss::Part("the rule")));
    desk.save(id, &losses);
    assert!(desk.snapshot(id).unsaved.is_none());
}

#[test]
fn what_another_tab_or_program_has_saved_is_always_asked_about() {
    let mut desk = Desk::new(8 << 20);
    let [first, second] = [(); 2].map(|()| desk.open_file("a.rle", GLIDER));
    for (writer, other) in [(second, first), (first, second), (second, first)] {
        desk.draw(writer, 0);
        assert_eq!(desk.save(writer, &[Loss::OtherChanges]), []);
        assert_eq!(desk.save(other, &[]), [Loss::OtherChanges]);
    }
    std::fs::write(desk.folder.path().join("a.rle"), "3o!").unwrap();
    let losses = desk.save(second, &[]);
    assert!(matches!(losses[..], [Loss::OutsideChanges(_)]));
    // Agreeing to lose one change does not mean agreeing to lose the next.
    std::fs::write(desk.folder.path().join("a.rle"), "10o!").unwrap();
    assert!(matches!(desk.save(second, &losses)[..], [Loss::OutsideChanges(_)]));
}

#[test]
fn an_existing_file_is_replaced_only_by_leave() {
    let mut desk = Desk::new(8 << 20);
    let id = desk.open(Source::Clipboard(GLIDER.into()));
    assert!(matches!(desk.ask(id, Request::Save { accepted: Vec::new() }), Outcome::Asks(Question::Where)));
    let path = desk.folder.path().join("taken.rle");
    for output in [Output::Pattern, Output::Populations] {
        let request =
            |may_replace| Request::Write(output.clone(), Destination { path: path.clone(), may_replace });
        std::fs::write(&path, "old").unwrap();
        assert!(matches!(desk.ask(id, request(false)), Outcome::Asks(Question::Replace(..))));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        desk.ask(id, request(true));
        assert_ne!(std::fs::read_to_string(&path).unwrap(), "old");
    }
}

#[test]
fn a_save_that_leaves_out_a_later_edit_leaves_the_document_unsaved() {
    let mut desk = Desk::new(8 << 20);
    let id = desk.open_file("a.rle", GLIDER);
    desk.go_to(id, 100);
    desk.draw(id, 0);
    desk.ask(id, Command::Reset);
    assert_eq!(desk.save(id, &[]), []);
    assert!(desk.snapshot(id).unsaved.is_some());
}

#[test]
fn a_consent_to_close_does_not_cover_a_later_edit() {
    let mut desk = Desk::new(8 << 20);
    let id = desk.open(Source::Empty);
    desk.draw(id, 0);
    let early = Consent(desk.snapshot(id).unsaved);
    desk.draw(id, 5);
    for consent in [Consent::default(), early] {
        assert!(matches!(desk.send(id, Message::Close(consent)), Ok(Outcome::KeptOpen)));
    }
    assert!(matches!(desk.send(id, Message::Close(Consent(desk.snapshot(id).unsaved))), Ok(Outcome::Closed)));
    assert!(desk.send(id, Message::Request(Command::SelectAll.into())).is_err());
}

#[test]
fn only_an_untouched_empty_or_browsed_document_is_disposable() {
    let mut desk = Desk::new(8 << 20);
    let file = desk.open_file("a.rle", GLIDER);
    let pasted = desk.open(Source::Clipboard("o!".into()));
    // A pattern that has been run until nothing lives still does not count as one that was always empty.
    desk.go_to(pasted, 5);
    assert!(!desk.snapshot(file).is_disposable && !desk.snapshot(pasted).is_disposable);
    for source in [
        Source::Empty,
        soup(1),
        Source::Bundled(Bundled::named("glider")),
        Source::LibraryFile(desk.folder.path().join("a.rle")),
    ] {
        let id = desk.open(source);
        desk.go_to(id, 5);
        assert!(desk.snapshot(id).is_disposable);
        desk.draw(id, 0);
        desk.ask(id, Command::Undo);
        assert!(!desk.snapshot(id).is_disposable);
    }
}

#[test]
fn a_selection_too_large_for_the_system_clipboard_pastes_in_another_document() {
    let mut desk = Desk::new(256 << 20);
    let gun = desk.open(Source::Bundled(Bundled::named("gosper-glider-gun")));
    desk.ask(gun, Command::Advance(10u64.pow(18).into()));
    desk.ask(gun, Command::SelectAll);
    let Outcome::Copied(text) = desk.ask(gun, Request::Copy) else { panic!("nothing was copied") };
    let population = desk.snapshot(gun).population;
    desk.send(gun, Message::Close(Consent::default())).unwrap();
    let empty = desk.open(Source::Empty);
    desk.ask(empty, Request::Paste(Some(text)));
    assert_eq!(desk.snapshot(empty).ghost.unwrap().pattern.plane.population(), population);
}

#[test]
fn documents_under_different_rules_take_turns_without_mixing_their_results() {
    let mut desk = Desk::new(8 << 20);
    let body = "b2o2bo$2o2b2o$bob3o$3o2bo$ob2obo!";
    let ids = ["B3/S23", "B36/S23"]
        .map(|rule| desk.open(Source::Clipboard(format!("x=0,y=0,rule={rule}\n{body}").into())));
    let starts = ids.map(|id| desk.snapshot(id).pattern);
    for generation in [200, 456] {
        for (id, start) in ids.into_iter().zip(&starts) {
            assert_eq!(
                desk.go_to(id, generation),
                naive::run(&naive::cells(&start.plane), &start.rule, 0, generation.into())
            );
        }
    }
}

#[test]
fn ten_heavy_documents_share_one_cap() {
    const CAP: usize = 4 << 20;
    let run = |desk: &mut Desk, seed| {
        let id = desk.open(soup(seed));
        desk.go_to(id, 3000);
        id
    };
    let mut shared = Desk::new(CAP);
    let mut ids = Vec::new();
    for seed in 0..10 {
        ids.push(run(&mut shared, seed));
        assert!(shared.workspace.usage().bytes <= CAP);
    }
    let mut bytes_with_no_cap = 0;
    for (seed, id) in (0..).zip(ids) {
        let mut alone = Desk::new(256 << 20);
        let own = run(&mut alone, seed);
        bytes_with_no_cap += alone.workspace.usage().bytes;
        assert!(shared.go_to(id, 3001) == alone.go_to(own, 3001));
    }
    assert!(bytes_with_no_cap > 2 * CAP);
}

#[test]
fn a_changed_cap_applies_to_the_open_documents() {
    let mut desk = Desk::new(256 << 20);
    let id = desk.open(Source::Empty);
    for cap in [1 << 20, 300 << 20] {
        desk.send(id, Message::SetMemory(cap)).unwrap();
        assert_eq!(desk.workspace.usage().limit, cap);
    }
}

#[test]
fn under_a_full_store_the_timeline_starts_later_and_another_document_keeps_its_undo() {
    let mut desk = Desk::new(256 << 10);
    let bystander = desk.open(Source::Empty);
    desk.draw(bystander, 0);
    let id = desk.open(Source::Empty);
    let mut expected = Vec::new();
    for generation in 0..60 {
        desk.go_to(id, generation);
        desk.fill(id, 256, generation.into()).unwrap();
        expected.push(naive::cells(&desk.snapshot(id).pattern.plane));
    }
    let span = desk.snapshot(id).span;
    let first = u32::try_from(span.first).unwrap();
    assert!(first > 0 && span.is_shortened);
    assert!(desk.workspace.take_notices().iter().any(|notice| notice.text.contains("starts later")));
    assert!((first..60).all(|generation| desk.go_to(id, generation) == expected[generation as usize]));
    let refusal = desk.send(id, Message::Request(Command::GoTo(0u8.into()).into())).err().unwrap();
    assert!(refusal.to_string().contains("memory cap"), "{refusal}");
    assert!(desk.snapshot(bystander).can_undo);
}

#[test]
fn a_command_that_can_never_fit_costs_no_history() {
    let mut desk = Desk::new(1 << 20);
    let id = desk.open(Source::Empty);
    for y in 0..20 {
        desk.draw(id, y);
    }
    assert!(matches!(desk.fill(id, 4000, 1), Err(Error::OutOfMemory)));
    for _ in 0..20 {
        desk.ask(id, Command::Undo);
    }
    assert!(desk.snapshot(id).pattern.plane.is_empty());
}

#[test]
fn a_backup_brings_back_the_edits_and_the_present() {
    let mut desk = Desk::new(4 << 20);
    let original = desk.open(Source::Clipboard(GLIDER.into()));
    desk.ask(original, Command::SetRule("B36/S23:T50,40".parse().unwrap()));
    desk.go_to(original, 50);
    desk.draw(original, -15);
    desk.go_to(original, 20);
    let backup = desk.workspace.document(original).unwrap().backup().unwrap();
    let file = RecoveryFile::create(desk.folder.path()).unwrap();
    file.write(&backup).unwrap();
    assert!(RecoveryFile::claim_abandoned(desk.folder.path()).is_empty());
    drop(file);

    let restored = desk.recover().unwrap();
    assert_eq!(desk.snapshot(restored).pattern.generation, 20u8.into());
    assert_eq!(desk.snapshot(restored).pattern.rule, desk.snapshot(original).pattern.rule);
    assert!(desk.snapshot(restored).unsaved.is_some());
    for generation in [0, 49, 300] {
        assert_eq!(desk.go_to(restored, generation), desk.go_to(original, generation));
    }
}

const VERSION_1: &str = include_str!("../../tests/data/recovery-v1.txt");

fn write_recovery(folder: &Path, text: &str) {
    std::fs::write(folder.join("work.recovery"), text).unwrap();
}

#[test]
fn a_version_1_recovery_file_opens_whole() {
    let mut desk = Desk::new(4 << 20);
    write_recovery(desk.folder.path(), VERSION_1);
    let id = desk.recover().unwrap();
    let Snapshot { name, comments, pattern, .. } = desk.snapshot(id);
    assert_eq!(
        (name.as_str(), comments[0].text.as_str(), pattern.generation),
        ("glider.rle", "A note.", 4u8.into())
    );
    let glider = naive::picture(naive::GLIDER);
    assert_eq!(naive::cells(&pattern.plane), naive::moved(&glider, 101, -49));
    assert_eq!(desk.go_to(id, 0), naive::moved(&glider, 100, -50));
}

#[test]
fn a_version_2_recovery_file_opens_with_its_rule() {
    let mut desk = Desk::new(4 << 20);
    write_recovery(desk.folder.path(), include_str!("../../tests/data/recovery-v2.txt"));
    let id = desk.recover().unwrap();
    assert_eq!(naive::states::of(&desk.snapshot(id).pattern.plane), [((3, 0), 2)].into());
    desk.go_to(id, 1);
    assert_eq!(naive::states::of(&desk.snapshot(id).pattern.plane), [((3, 0), 1)].into());
}

#[test]
fn a_recovery_file_that_is_cut_off_is_refused_and_set_aside() {
    let mut desk = Desk::new(4 << 20);
    for length in (0..VERSION_1.len()).step_by(7) {
        write_recovery(desk.folder.path(), &VERSION_1[..length]);
        assert!(desk.recover().is_err());
        assert_eq!(
            std::fs::read_to_string(desk.folder.path().join("work.damaged")).unwrap(),
            VERSION_1[..length]
        );
    }
}

#[test]
fn closed_documents_give_way_to_the_cap_and_to_each_other() {
    let mut desk = Desk::new(8 << 20);
    let close = |desk: &mut Desk, id| {
        let consent = Consent(desk.snapshot(id).unsaved);
        assert!(matches!(desk.send(id, Message::Close(consent)), Ok(Outcome::Closed)));
    };
    let long_run = desk.open(Source::Clipboard(GLIDER.into()));
    let cells = desk.go_to(long_run, 1000);
    close(&mut desk, long_run);
    for _ in 0..30 {
        let browsed = desk.open(Source::Clipboard("o!".into()));
        close(&mut desk, browsed);
    }
    // These 3 MiB of cells are more than the closed documents may take.
    let large = desk.open(Source::Empty);
    desk.fill(large, 4800, 1).unwrap();
    close(&mut desk, large);

    let mut reopened = Vec::new();
    loop {
        let id = DocumentId::unique();
        let Ok(Outcome::Reopened(old_id)) = desk.send(id, Message::Reopen) else { break };
        reopened.push((old_id, naive::cells(&desk.snapshot(id).pattern.plane)));
    }
    assert_eq!(reopened.len(), 19);
    assert!(reopened.iter().all(|(id, _)| *id != large));
    assert_eq!(reopened.last(), Some(&(long_run, cells)));
}

use std::time::{Duration, Instant};

use super::*;
use crate::editor::{Command, Pen};
use crate::geom::Point;

struct Harness {
    worker: Worker,
    snapshot: Snapshot,
    events: Vec<Event>,
}

impl Harness {
    fn new(recovery_folder: Option<PathBuf>) -> Self {
        let (worker, snapshot) =
            Worker::start(Options { memory: 256 << 20, threads: 2 }, recovery_folder, || ()).unwrap();
        Self { worker, snapshot, events: Vec::new() }
    }

    /// The limit only turns a hang into a failure.
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_millis(2));
            let (snapshot, events) = self.worker.news();
            self.snapshot = snapshot.unwrap_or(self.snapshot.clone());
            self.events.extend(events);
        }
    }

    fn ask(&mut self, request: Request) {
        self.worker.send(request);
        self.until(|this| this.worker.is_current(&this.snapshot));
    }

    fn open(&mut self, text: &str) {
        self.ask(Request::Open(Source::Text("test".into(), text.into()), None));
    }

    fn draw_a_line(&mut self) {
        self.ask(Request::Do(Command::Draw {
            from: Point::new(-50, 0),
            to: Point::new(-48, 0),
            alive: true,
            pen: Pen::Begin,
        }));
    }
}

#[test]
fn a_bad_file_leaves_the_open_pattern() {
    let mut harness = Harness::new(None);
    harness.open("bo$2bo$3o!");
    harness.open("x = 3, y = 3\nbo$2b?");
    assert!(matches!(harness.events.last(), Some(Event::Error(message)) if message.contains("line 2")));
    assert_eq!(harness.snapshot.population, 5u8.into());
}

#[test]
fn hyperspeed_doubles_until_esc_restores_the_step() {
    let mut harness = Harness::new(None);
    harness.open("bo$2bo$3o!");
    harness.worker.steer(|drive| (drive.set_step(30u8.into()), drive.toggle_hyper()).1);
    harness.until(|this| this.snapshot.state.generation > 1000u16.into());
    assert!(harness.worker.cancel());
    assert_eq!((harness.worker.drive().playing, harness.worker.drive().step), (false, 30u8.into()));
}

#[test]
fn hyperspeed_pauses_at_the_limit_with_a_notice() {
    let mut harness = Harness::new(None);
    harness.open("3o!");
    harness.worker.steer(|drive| (drive.set_step(crate::geom::pow2(9998)), drive.toggle_hyper()).1);
    harness.until(
        |this| matches!(this.events.last(), Some(Event::Notice(notice)) if notice.contains("2^10000")),
    );
    assert!(!harness.worker.drive().playing);
}

#[test]
fn an_endless_step_gives_way_to_an_edit_and_to_esc() {
    let mut harness = Harness::new(None);
    harness.open("x = 0, y = 0, rule = B34/S34\n2o2b2ob3o$b4obob2o$2ob2ob4o$o2b4obo$b2ob2o2b2o$3ob5o$2ob3ob3o$ob2o2b3o!");
    let population = harness.snapshot.population.clone();
    harness.worker.steer(|drive| (drive.set_step(crate::geom::pow2(40)), drive.playing = true).0);
    harness.until(|this| {
        this.worker.activity().is_some_and(|activity| activity.began.elapsed().as_millis() > 30)
    });
    harness.draw_a_line();
    harness.worker.cancel();
    harness.until(|this| this.worker.activity().is_none());
    assert_eq!(
        (&harness.snapshot.state.generation, &harness.snapshot.population),
        (&0u8.into(), &(population + 3u8))
    );
}

#[test]
fn a_selection_too_large_for_the_system_clipboard_still_pastes() {
    let mut harness = Harness::new(None);
    harness.open(crate::library::Bundled::named("gosper-glider-gun").text);
    for command in [
        Command::Advance { count: 10u64.pow(18).into(), continues: false },
        Command::SelectAll,
        Command::Copy,
    ] {
        harness.ask(Request::Do(command));
    }
    let Some(Event::Copied(text)) = harness.events.pop() else { panic!("nothing was copied") };
    let population = harness.snapshot.population.clone();
    harness.ask(Request::Open(Source::Empty, None));
    harness.ask(Request::Paste(Some(text)));
    assert_eq!(harness.snapshot.ghost.unwrap().state.plane.population(), population);
}

#[test]
fn a_running_copys_backup_is_not_abandoned_and_goes_when_it_closes() {
    let folder = tempfile::tempdir().unwrap();
    let count = |extension: &str| {
        folder
            .path()
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|file| file.path().extension().is_some_and(|e| e == extension))
            .count()
    };
    let mut copies = [(); 2].map(|()| Harness::new(Some(folder.path().into())));
    copies.iter_mut().for_each(Harness::draw_a_line);
    copies[0].until(|_| count("recovery") == 2);
    std::fs::write(folder.path().join("old.recovery"), "{\"vers").unwrap();
    let (abandoned, notices) = Abandoned::find(folder.path());
    assert_eq!((abandoned.len(), notices.len(), count("damaged")), (0, 1, 1));
    copies[0].worker.close();
    assert_eq!(count("recovery"), 1);
}

#[test]
fn a_save_never_writes_another_document_or_hides_a_later_edit() {
    let (mut harness, folder) = (Harness::new(None), tempfile::tempdir().unwrap());
    let (path, stale) = (folder.path().join("a.rle"), harness.snapshot.document);
    harness.open("bo$2bo$3o!");
    harness.ask(Request::Save(path.clone(), stale));
    assert!(!path.exists() && matches!(harness.events.last(), Some(Event::Error(_))));

    harness.ask(Request::Do(Command::Advance { count: 100u8.into(), continues: false }));
    harness.draw_a_line();
    harness.ask(Request::Do(Command::Reset));
    harness.ask(Request::Save(path.clone(), harness.snapshot.document));
    assert!(path.exists() && harness.snapshot.unsaved);
}

#[test]
fn a_raised_cap_applies_to_the_open_document() {
    let mut harness = Harness::new(None);
    for cap in [1 << 20, 300 << 20] {
        harness.ask(Request::SetMemory(cap));
        assert_eq!(harness.snapshot.usage.limit, cap);
        harness.open("o!");
    }
}

//! The worker on its real thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lightcone_core::editor::{Command, Pen};
use lightcone_core::error::Error;
use lightcone_core::geom::{Point, pow2};
use lightcone_core::options::Options;

use super::*;
use crate::document::{Message, Notice, Snapshot, Source, Watch};

/// How long a test waits for the worker. The limit only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);
/// A pattern that explodes, so that a long step of it never ends.
const ENDLESS: &str =
    "x = 0, y = 0, rule = B34/S34\n2o2b2ob3o$b4obob2o$2ob2ob4o$o2b4obo$b2ob2o2b2o$3ob5o$2ob3ob3o$ob2o2b3o!";

/// A worker with one document, and all that it has sent back.
struct Listener {
    worker: Worker,
    document: DocumentHandle,
    snapshot: Option<Snapshot>,
    replies: Vec<Reply>,
    notices: Vec<Notice>,
}

impl Listener {
    fn new(text: &str, recovery_folder: Option<PathBuf>) -> Self {
        let options = Options::default().limited_to(256 << 20, 2);
        let (worker, simulation) = Worker::new(&options, recovery_folder, Arc::new(|| ())).unwrap();
        simulation.spawn().unwrap();
        let document = worker.new_document();
        document.send(Message::Open { source: Source::Clipboard(text.into()), like: None });
        worker.show(document.id(), Watch::default());
        let mut listener =
            Self { worker, document, snapshot: None, replies: Vec::new(), notices: Vec::new() };
        listener.until(|listener| listener.worker.is_idle());
        listener
    }

    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE);
            std::thread::sleep(Duration::from_millis(2));
            let mut news = self.worker.take_news();
            self.snapshot = news.snapshots.remove(&self.document.id()).or(self.snapshot.take());
            self.replies.extend(news.replies);
            self.notices.extend(news.notices);
        }
    }

    fn until_it_is_slow(&mut self) {
        self.until(|listener| {
            listener.worker.activity().is_some_and(|activity| activity.began.elapsed().as_millis() > 60)
        });
    }

    fn snapshot(&self) -> &Snapshot {
        self.snapshot.as_ref().unwrap()
    }

    fn draw_three_cells(&self) {
        let (from, to) = (Point::new(-50, 0), Point::new(-48, 0));
        self.document.request(Command::Draw { from, to, state: 1, pen: Pen::Add });
    }
}

#[test]
fn hyperspeed_doubles_until_stopping_restores_the_step() {
    let mut listener = Listener::new("bo$2bo$3o!", None);
    listener.document.steer(|playback| playback.set_step(30u8.into()));
    listener.document.steer(Playback::toggle_hyperspeed);
    // Steps of 30 would never get this far.
    listener.until(|listener| listener.snapshot().pattern.generation > pow2(32));
    assert!(*listener.document.playback().step() > pow2(28));
    listener.document.steer(Playback::pause);
    let playback = listener.document.playback();
    assert_eq!((playback.is_playing(), playback.step()), (false, &30u8.into()));
}

#[test]
fn hyperspeed_pauses_at_the_limit_with_a_notice() {
    let mut listener = Listener::new("3o!", None);
    listener.document.steer(|playback| playback.set_step(pow2(9998)));
    listener.document.steer(Playback::toggle_hyperspeed);
    listener.until(|listener| listener.notices.iter().any(|notice| notice.text.contains("2^10000")));
    assert!(!listener.document.playback().is_playing());
}

#[test]
fn an_endless_step_gives_way_to_an_edit() {
    let mut listener = Listener::new(ENDLESS, None);
    let population = listener.snapshot().population.clone();
    listener.document.steer(|playback| playback.set_step(pow2(40)));
    listener.document.steer(Playback::play);
    listener.until_it_is_slow();
    listener.draw_three_cells();
    listener.until(|listener| listener.document.is_idle());
    assert_eq!(listener.snapshot().pattern.generation, 0u8.into());
    assert_eq!(listener.snapshot().population, population + 3u8);
}

#[test]
fn stopping_an_endless_jump_keeps_the_edit_behind_it_and_answers_everything() {
    let mut listener = Listener::new(ENDLESS, None);
    let population = listener.snapshot().population.clone();
    listener.replies.clear();
    listener.document.request(Command::GoTo(pow2(40)));
    listener.document.request(Command::GoTo(pow2(41)));
    listener.draw_three_cells();
    listener.until_it_is_slow();
    assert!(listener.worker.stop());
    listener.until(|listener| listener.worker.is_idle());
    let cancelled: Vec<bool> =
        listener.replies.iter().map(|reply| matches!(reply.outcome, Err(Error::Cancelled))).collect();
    assert_eq!(cancelled, [true, true, false]);
    assert_eq!(listener.snapshot().population, population + 3u8);
}

#[test]
fn a_backup_is_written_by_itself_and_goes_when_its_copy_finishes() {
    let folder = tempfile::tempdir().unwrap();
    let count = || {
        let paths = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "recovery")).count()
    };
    let mut copies = [(); 2].map(|()| Listener::new("o!", Some(folder.path().into())));
    for copy in &copies {
        copy.draw_three_cells();
    }
    copies[0].until(|_| count() == 2);
    copies[0].worker.finish();
    assert_eq!(count(), 1);
}

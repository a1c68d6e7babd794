//! Finding pattern files, and making their thumbnails, in the background.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use egui::{Context, TextureHandle};
use image::RgbaImage;
use lightcone_core::control::Control;
use lightcone_core::error::plain;
use lightcone_core::formats::{self, Comment, Reader, Topic};
use lightcone_core::options::Options;
use lightcone_core::render::{Camera, Size, Style, picture};
use lightcone_core::tree::Store;
use lightcone_documents::document::{Source, file_name};
use lightcone_documents::worker::Waker;
use lightcone_patterns::{BUNDLED, Bundled};
use walkdir::{DirEntry, WalkDir};

use crate::model::background::Job;
use crate::model::environment::Environment;
use crate::model::look;

/// The most files that are listed from one folder.
pub const MOST_FILES: usize = 10_000;
/// The most entries that are looked at in one folder, in the search for pattern files.
const MOST_ENTRIES: usize = 200_000;

const THUMBNAIL_SIZE: Size = [88, 88];
const THUMBNAIL_ZOOM: f64 = 3.6;
/// A file of more than this many bytes gets no thumbnail.
const LARGEST_PREVIEWED: u64 = 16 << 20;
/// A pattern that needs more than this many bytes of memory gets no thumbnail.
const THUMBNAIL_MEMORY: usize = 64 << 20;
/// Past this many thumbnails, all are dropped and those in view are made again.
const MOST_THUMBNAILS: usize = 600;

/// One pattern in the library.
pub struct Listing {
    /// A key that tells this listing from every other, and from an earlier version of itself.
    pub key: String,
    pub name: String,
    /// The line under the name: the pattern's discoverer, its title or its folder.
    pub detail: String,
    /// The folders that the pattern lies in below its section's own, outermost first.
    pub folders: Vec<String>,
    pub comments: String,
    /// The pattern's name and title in lower case, for ranking the answers to a search.
    names: String,
    /// All the text that is known about the pattern, in lower case, for searching.
    words: String,
    pub source: Source,
}

/// A heading, and the bundled patterns under it.
type Group = (&'static str, Arc<[Listing]>);

fn first_text(comments: &[Comment], topic: Topic) -> Option<String> {
    comments.iter().find(|comment| comment.topic == topic).map(|comment| comment.text.clone())
}

impl Listing {
    fn new(key: String, detail: String, folders: Vec<String>, comments: &[Comment], source: Source) -> Self {
        let name = source.name();
        let stem = source.path().and(name.split('.').next()).unwrap_or(&name);
        let names =
            format!("{stem}\n{}", first_text(comments, Topic::Name).unwrap_or_default()).to_lowercase();
        let texts = comments.iter().map(|comment| comment.text.as_str());
        let comments = texts.filter(|text| *text != name && *text != detail).collect::<Vec<_>>().join(" ");
        let words = format!("{name} {detail} {} {comments}", folders.join(" ")).to_lowercase();
        Self { key, name, detail, folders, comments, names, words, source }
    }

    fn of_bundled(pattern: &'static Bundled) -> Self {
        let comments = formats::opening_comments(pattern.text.as_bytes());
        let author = first_text(&comments, Topic::Author).unwrap_or_default();
        Self::new(pattern.stem.into(), author, Vec::new(), &comments, Source::Bundled(pattern))
    }

    fn of_file(path: &Path, root: &Path, comments: &[Comment], modified: Option<SystemTime>) -> Self {
        let folder = path.parent().unwrap_or(path);
        let within_root = folder.strip_prefix(root).ok();
        let folders = within_root.into_iter().flatten().map(|name| plain(&name.to_string_lossy())).collect();
        let detail = first_text(comments, Topic::Name)
            .unwrap_or_else(|| plain(&within_root.unwrap_or(folder).to_string_lossy()));
        Self::new(
            format!("{path:?} {modified:?}"),
            detail,
            folders,
            comments,
            Source::LibraryFile(path.into()),
        )
    }

    /// The bundled patterns, by group.
    pub fn bundled() -> &'static [Group] {
        static GROUPS: LazyLock<Vec<Group>> = LazyLock::new(|| {
            let groups = BUNDLED.chunk_by(|a, b| a.group == b.group);
            groups.map(|group| (group[0].group, group.iter().map(Listing::of_bundled).collect())).collect()
        });
        &GROUPS
    }

    /// Ranks the listing for a search, which must be in lower case. Returns `None` if it lacks one of the words.
    pub fn rank(&self, search: &str) -> Option<Rank> {
        let has_all = |has: &dyn Fn(&str) -> bool| search.split_whitespace().all(has);
        let is_word_of_name =
            |word: &str| self.names.split(|c: char| !c.is_alphanumeric()).any(|own| own == word);
        if !has_all(&|word| self.words.contains(word)) {
            None
        } else if !has_all(&|word| self.names.contains(word)) {
            Some(Rank::Elsewhere)
        } else if self.names.lines().any(|name| name == search.trim()) {
            Some(Rank::WholeName)
        } else if has_all(&is_word_of_name) {
            Some(Rank::WordsOfName)
        } else {
            Some(Rank::PartOfName)
        }
    }
}

/// Where a search's words are found, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    WholeName,
    WordsOfName,
    PartOfName,
    Elsewhere,
}

/// The patterns under a folder or in a zip, or the one file that `root` is. Those of a folder stand together,
/// before those of the folders in it.
fn list(root: &Path) -> Vec<Listing> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !file_name(entry.path()).starts_with('.');
    let entries =
        WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible).take(MOST_ENTRIES);
    let mut listings = Vec::new();
    for path in entries.flatten().map(DirEntry::into_path).filter(|path| path.is_file()) {
        if listings.len() == MOST_FILES {
            break;
        }
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
        if formats::is_named_as_zip(&path) {
            // A zip that cannot be read has nothing to list.
            let _ = formats::each_pattern_in(&path, |member, bytes| {
                listings.push(Listing::of_file(&member, root, &formats::opening_comments(bytes), modified));
                listings.len() < MOST_FILES
            });
        } else if path == root || formats::has_pattern_extension(&path) {
            let comments = File::open(&path).map(formats::opening_comments).unwrap_or_default();
            listings.push(Listing::of_file(&path, root, &comments, modified));
        }
    }
    listings.sort_by(|a, b| a.folders.cmp(&b.folders));
    listings
}

fn thumbnail(source: &Source, style: &Style, options: &Options) -> Option<RgbaImage> {
    if let Some(path) = source.path()
        && path.metadata().ok()?.len() > LARGEST_PREVIEWED
    {
        return None;
    }
    let store = Store::new(THUMBNAIL_MEMORY).ok()?;
    let pattern =
        source.read(Reader { store: &store, rule: None, options, control: &Control::new() }).ok()?.pattern;
    let camera = pattern.area_to_fit().map(|extent| Camera::fitting(&extent, THUMBNAIL_SIZE, THUMBNAIL_ZOOM));
    Some(picture(&pattern, THUMBNAIL_SIZE, camera.as_ref(), style))
}

enum Task {
    List { section: String, roots: Vec<PathBuf> },
    Thumbnail { key: String, source: Source, style: Style },
}

enum Found {
    List { section: String, listings: Vec<Listing> },
    Thumbnail { key: String, picture: Option<RgbaImage> },
}

impl Task {
    fn run(self, options: &Options) -> Found {
        match self {
            Self::List { section, roots } => {
                Found::List { section, listings: roots.iter().flat_map(|root| list(root)).collect() }
            }
            Self::Thumbnail { key, source, style } => {
                Found::Thumbnail { key, picture: thumbnail(&source, &style, options) }
            }
        }
    }
}

/// The thread that does the tasks. It ends when this is dropped.
struct Background {
    tasks: Sender<Task>,
    found: Receiver<Found>,
    _job: Job<()>,
}

impl Background {
    fn start(wake: Waker, options: Options) -> Self {
        let (tasks, incoming) = mpsc::channel::<Task>();
        let (outgoing, found) = mpsc::channel();
        let job = Job::start("library", Arc::clone(&wake), move |_| {
            let mut waiting = Vec::new();
            loop {
                // The newest comes first, since that is what the user is looking at.
                waiting.extend(incoming.try_iter());
                let Some(task) = waiting.pop().or_else(|| incoming.recv().ok()) else { return Ok(()) };
                if outgoing.send(task.run(&options)).is_err() {
                    return Ok(());
                }
                wake();
            }
        });
        Self { tasks, found, _job: job }
    }
}

#[derive(Default)]
struct Section {
    /// The paths that were last asked to be listed.
    roots: Vec<PathBuf>,
    listings: Arc<[Listing]>,
}

pub struct Catalogue {
    wake: Waker,
    options: Options,
    /// The background thread, which is started when it is first needed.
    background: Option<Background>,
    sections: HashMap<String, Section>,
    /// The thumbnails, by their listings' keys. An entry is `None` while it is being made, or if it cannot be made.
    thumbnails: HashMap<String, Option<TextureHandle>>,
    style: Style,
}

impl Catalogue {
    pub fn new(environment: &Environment) -> Self {
        Self {
            wake: Arc::clone(&environment.wake),
            options: environment.options.clone().limited_to(THUMBNAIL_MEMORY, 1),
            background: None,
            sections: HashMap::new(),
            thumbnails: HashMap::new(),
            style: Style::default(),
        }
    }

    fn ask(&mut self, task: Task) {
        let background = self
            .background
            .get_or_insert_with(|| Background::start(Arc::clone(&self.wake), self.options.clone()));
        // If the thread has died, the library only lacks what it would have found.
        let _ = background.tasks.send(task);
    }

    /// Takes in what has been found since the last frame.
    pub fn refresh(&mut self, context: &Context, style: Style) {
        for found in self.background.iter().flat_map(|background| background.found.try_iter()) {
            match found {
                Found::List { section, listings } => {
                    self.sections.entry(section).or_default().listings = listings.into()
                }
                Found::Thumbnail { key, picture } => {
                    self.thumbnails.insert(key, picture.map(|picture| look::texture(context, &picture)));
                }
            }
        }
        if self.style != style || self.thumbnails.len() > MOST_THUMBNAILS {
            self.thumbnails.clear();
        }
        self.style = style;
    }

    /// Forgets the listings, so that folders are read afresh the next time that they are asked for.
    pub fn forget_folders(&mut self) {
        self.sections.clear();
    }

    /// The patterns under some paths, or none until they have been listed.
    pub fn listed(&mut self, name: &str, roots: &[PathBuf]) -> Arc<[Listing]> {
        let section = self.sections.entry(name.into()).or_default();
        let listings = Arc::clone(&section.listings);
        if section.roots != roots {
            section.roots = roots.to_vec();
            self.ask(Task::List { section: name.into(), roots: roots.to_vec() });
        }
        listings
    }

    /// Returns a listing's thumbnail, or `None` until it has been made. The first call asks for it.
    pub fn thumbnail(&mut self, listing: &Listing) -> Option<&TextureHandle> {
        if !self.thumbnails.contains_key(&listing.key) {
            self.thumbnails.insert(listing.key.clone(), None);
            self.ask(Task::Thumbnail {
                key: listing.key.clone(),
                source: listing.source.clone(),
                style: self.style,
            });
        }
        self.thumbnails[&listing.key].as_ref()
    }
}

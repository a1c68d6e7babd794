//! Finding pattern files, and making their thumbnails, in the background.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};

use image::RgbaImage;

use super::Waker;
use crate::control::Control;
use crate::error::plain;
use crate::formats::{self, Reader};
use crate::library::BUNDLED;
use crate::render::{Camera, Style, picture};
use crate::tree::Store;
use crate::worker::Source;

pub const EXTENSIONS: &[&str] = &["rle", "mc", "cells", "lif", "life", "mcl", "gz"];
pub const THUMBNAIL: usize = 88;
/// The most files listed from one folder, and the most entries looked at for them.
pub const MOST_FILES: usize = 10_000;
const MOST_ENTRIES: usize = 200_000;
/// A larger file gets no thumbnail.
const LARGEST_PREVIEWED: u64 = 16 << 20;

pub struct Item {
    /// Tells it from every other item.
    pub key: String,
    pub name: String,
    /// Its discoverer, or its folder.
    pub detail: String,
    pub comments: String,
    /// All of the above, in lower case.
    pub words: String,
    pub source: Source,
}

pub enum Task {
    /// Lists the files under a folder, or the files given, under a label.
    List(String, Vec<PathBuf>),
    Thumbnail(String, Source, Style),
}

pub enum Done {
    List(String, Vec<Item>),
    Thumbnail(String, Option<RgbaImage>),
}

/// Golly's pattern collection, where it is installed.
pub fn golly() -> Option<PathBuf> {
    let flatpak = "/var/lib/flatpak/app/io.sourceforge.Golly/current/active/files/share/golly";
    let places = [
        "/usr/share/golly",
        "/usr/local/share/golly",
        "/opt/golly",
        flatpak,
        "/Applications/Golly",
        r"C:\Program Files\Golly",
    ];
    places.into_iter().map(|place| Path::new(place).join("Patterns")).find(|folder| folder.is_dir())
}

pub fn galaxy() -> Option<PathBuf> {
    let folder = golly()?.join("HashLife");
    [folder.join("Metacell"), folder]
        .into_iter()
        .map(|folder| folder.join("metapixel-galaxy.mc.gz"))
        .find(|path| path.is_file())
}

impl Item {
    fn new(key: String, name: String, detail: String, comments: &[formats::Comment], source: Source) -> Self {
        let comments: Vec<&str> = comments
            .iter()
            .map(|comment| comment.text.as_str())
            .filter(|text| *text != name && *text != detail)
            .collect();
        let comments = comments.join(" ");
        Self {
            key,
            words: format!("{name} {detail} {comments}").to_lowercase(),
            name,
            detail,
            comments,
            source,
        }
    }

    /// The bundled patterns, by group.
    pub fn bundled() -> Vec<(&'static str, Vec<Self>)> {
        let item = |pattern: &'static crate::library::Bundled| {
            let comments = formats::opening_comments(pattern.text.as_bytes());
            let author = comments
                .iter()
                .find(|comment| comment.topic == formats::Topic::Author)
                .map(|comment| comment.text.clone());
            Self::new(
                pattern.stem.into(),
                pattern.name().into(),
                author.unwrap_or_default(),
                &comments,
                pattern.into(),
            )
        };
        BUNDLED
            .chunk_by(|a, b| a.group == b.group)
            .map(|group| (group[0].group, group.iter().map(item).collect()))
            .collect()
    }

    fn of_file(path: &Path, root: &Path) -> Self {
        let comments = std::fs::File::open(path).map(formats::opening_comments).unwrap_or_default();
        let folder = path.parent().unwrap_or(path);
        let [name, detail] =
            [path.file_name().unwrap_or_default(), folder.strip_prefix(root).unwrap_or(folder).as_os_str()];
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
        Self::new(
            format!("{path:?} {modified:?}"),
            plain(&name.to_string_lossy()),
            plain(&detail.to_string_lossy()),
            &comments,
            Source::File(path.into()),
        )
    }
}

fn list(root: &Path) -> Vec<Item> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let is_pattern = |path: &Path| {
        let name = path.to_string_lossy().to_lowercase();
        let extension = name.trim_end_matches(".gz").rsplit('.').next().map(str::to_owned);
        path.is_file()
            && (path == root || extension.is_some_and(|extension| EXTENSIONS.contains(&extension.as_str())))
    };
    let entries = walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(visible)
        .take(MOST_ENTRIES)
        .flatten();
    entries
        .filter(|entry| is_pattern(entry.path()))
        .take(MOST_FILES)
        .map(|entry| Item::of_file(entry.path(), root))
        .collect()
}

fn thumbnail(source: &Source, style: &Style) -> Option<RgbaImage> {
    if matches!(source, Source::File(path) if path.metadata().ok()?.len() > LARGEST_PREVIEWED) {
        return None;
    }
    let pattern = source
        .read(Reader { store: &Store::new(64 << 20).ok()?, rule: None, threads: 1, control: &Control::new() })
        .ok()?;
    let camera = pattern.state.extent().map(|extent| Camera::fitting(&extent, [THUMBNAIL; 2], 3.6));
    Some(picture(&pattern.state, [THUMBNAIL; 2], camera.as_ref(), style))
}

/// Starts the thread. It takes the newest task first, since that is what the user is looking at.
pub fn start(wake: Waker) -> (Sender<Task>, Receiver<Done>) {
    let ((tasks, queue), (results, done)) = (mpsc::channel(), mpsc::channel());
    std::thread::spawn(move || {
        let mut waiting = Vec::new();
        while let Some(task) = {
            waiting.extend(queue.try_iter());
            waiting.pop()
        }
        .or_else(|| queue.recv().ok())
        {
            let result = match task {
                Task::List(label, roots) => {
                    Done::List(label, roots.iter().flat_map(|root| list(root)).collect())
                }
                Task::Thumbnail(key, source, style) => Done::Thumbnail(key, thumbnail(&source, &style)),
            };
            if results.send(result).is_ok() {
                wake();
            }
        }
    });
    (tasks, done)
}

//! The calls for files and folders.

use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use lightcone_core::draft::Draft;
use lightcone_core::error::{Error, Result, quoted};
use lightcone_core::formats::{Comment, Format, PatternFile, Reader, Saver, piece_as_rle};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::{Installation, RuleText};

use super::running::change_rule;
use super::view::fit_to;
use crate::document::{Notice, Source, file_name};
use crate::script::golly_list::GollyList;
use crate::script::host::{Effect, Query};
use crate::script::session::Session;
use crate::script::value::{Arguments, Value, invalid};

/// The most bytes that `store` writes as plain RLE, which has no line for the pattern's position.
const LARGEST_PLAIN_RLE: u64 = 1 << 30;
const CHOSEN_FOLDERS: [&str; 3] = ["rules", "files", "download"];

fn about(name: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Cancelled => error,
        _ => Error::Invalid(format!("{name}: {error}")),
    }
}

impl Session<'_> {
    fn read_quietly(&mut self, source: &Source) -> Result<PatternFile> {
        let options = self.reading_options();
        let reader = self.workspace.reader(self.stopper.control())?;
        source.read(Reader { options: &options, ..reader }).map_err(about(&source.name()))
    }

    pub(super) fn read(&mut self, source: &Source) -> Result<PatternFile> {
        let file = self.read_quietly(source)?;
        for warning in &file.warnings {
            self.host.tell(Effect::Notice(Notice::warning(format!("{}: {warning}", source.name()))))?;
        }
        Ok(file)
    }

    fn write(
        &mut self,
        path: &Path,
        format: Format,
        is_gzipped: bool,
        pattern: &Pattern,
        comments: &[Comment],
    ) -> Result<()> {
        let name = file_name(path);
        let saver = Saver { pattern, comments, options: self.workspace.options(), control: self.control() };
        for remark in saver.save_as(path, format, is_gzipped).map_err(about(&name))?.notices {
            self.host.tell(Effect::Notice(Notice::warning(format!("{name}: {remark}"))))?;
        }
        Ok(())
    }
}

fn install_rule(session: &mut Session, text: RuleText) -> Result<()> {
    const REPLACE: &str = "Replace";
    let installation = Installation::of(text, session.workspace.options())?;
    if installation.replaces_another() {
        let title = format!("Replace {}?", file_name(&installation.path));
        let message = "The script opens another rule with the name of one of yours.".into();
        let answers = vec!["Keep mine".into(), REPLACE.into()];
        if session.ask(Query::Choice { title, message, answers, way_out: None })?.as_deref() != Some(REPLACE)
        {
            return invalid(format!(
                "{} holds another rule, and was not replaced",
                installation.path.display()
            ));
        }
    }
    change_rule(session, installation.finish()?)
}

/// Opens a pattern file in the current layer, or installs a rule file. Opening a script is handled by `run::call`, and
/// does not come here.
pub fn open(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let path = session.path(arguments.text()?);
    let source = Source::File(path.clone());
    if let Some(text) = source.read_rule() {
        return install_rule(session, text?);
    }
    let PatternFile { pattern, comments, .. } = session.read(&source)?;
    fit_to(session, pattern.plane.bounds());
    session.rename(session.current, &file_name(&path));
    session.working().begin(pattern, comments.into(), Some(path));
    Ok(())
}

pub fn save(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let path = session.path(arguments.text()?);
    let (format, is_gzipped) = match arguments.text()?.to_ascii_lowercase().as_str() {
        "rle" => (Format::Rle, false),
        "rle.gz" => (Format::Rle, true),
        "mc" => (Format::Macrocell, false),
        "mc.gz" => (Format::Macrocell, true),
        other => return invalid(format!("{} is not rle, rle.gz, mc or mc.gz", quoted(other))),
    };
    let pattern = session.pattern()?;
    let comments = session.working().rewrite.comments.clone();
    session.write(&path, format, is_gzipped, &pattern, &comments)?;
    session.rename(session.current, &file_name(&path));
    session.working().path = Some(path);
    Ok(())
}

/// Returns a file's cells as a list. As in Golly, they are counted from the corner of their bounds.
pub fn load(session: &mut Session, arguments: &mut Arguments) -> Result<GollyList> {
    let pattern = session.read(&Source::File(session.path(arguments.text()?)))?.pattern;
    let Some(bounds) = pattern.plane.bounds() else { return Ok(GollyList::default()) };
    GollyList::of(&pattern.plane, &pattern.rule)?.counted_from(&bounds)
}

pub fn store(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let pattern = session.working().pattern_of(&GollyList::take(arguments)?, session.control())?;
    let path = session.path(arguments.text()?);
    match pattern.plane.bounds().filter(|_| session.options.get("savexrle") == Some(&0)) {
        Some(bounds) => {
            let text = piece_as_rle(&pattern, &bounds, LARGEST_PLAIN_RLE, session.control())?;
            Draft::new(&path)?.finish(|out| Ok(out.write_all(text.as_bytes())?))
        }
        None => session.write(&path, Format::Rle, false, &pattern, &[]),
    }
}

fn choose_path(session: &mut Session, arguments: &mut Arguments, is_new: bool) -> Result<String> {
    let title = arguments.text_or("Choose a file")?;
    let is_folder = arguments.text_or("")? == "dir";
    let folder = session.path(arguments.text_or("")?);
    let name = arguments.text_or("")?;
    let must_exist = !is_new && arguments.optional()?.unwrap_or(true);
    let path =
        session.ask(Query::Path { title, folder, name, is_new: !must_exist, is_folder })?.unwrap_or_default();
    Ok(if is_folder && !path.is_empty() { as_folder(Path::new(&path)) } else { path })
}

pub fn opendialog(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    choose_path(session, arguments, false)
}

pub fn savedialog(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    choose_path(session, arguments, true)
}

/// Returns a folder's path with a separator at its end, since scripts append a file's name straight to it.
fn as_folder(path: &Path) -> String {
    format!("{}{MAIN_SEPARATOR}", path.to_string_lossy().trim_end_matches(MAIN_SEPARATOR))
}

pub fn getdir(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    let name = arguments.text()?;
    if let Some(chosen) = session.chosen_folders.get(&name) {
        return Ok(as_folder(chosen));
    }
    if name == "app"
        && let Some(golly) = session.golly_folder("")
    {
        return Ok(as_folder(&golly));
    }
    let rules = session.workspace.options().user_rules.clone();
    let own = match name.as_str() {
        "app" | "data" | "files" | "download" | "patterns" | "scripts" => {
            rules.map(|rules| rules.with_file_name("script-data"))
        }
        "rules" => rules,
        "temp" => None,
        _ => return invalid(format!("there is no folder called {}", quoted(&name))),
    };
    let folder = own.map_or_else(|| session.temporary_folder(), Ok)?;
    std::fs::create_dir_all(&folder)?;
    Ok(as_folder(&folder))
}

pub fn setdir(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let name = arguments.text()?;
    let folder = PathBuf::from(arguments.text()?);
    if !CHOSEN_FOLDERS.contains(&name.as_str()) || !folder.is_absolute() || !folder.is_dir() {
        return invalid("it takes rules, files or download, and the full path of a folder that exists");
    }
    session.chosen_folders.insert(name, folder);
    Ok(())
}

/// Lists the names in a folder, with the files first and then the folders.
pub fn getfiles(session: &mut Session, arguments: &mut Arguments) -> Result<Value> {
    let Ok(entries) = std::fs::read_dir(session.path(arguments.text()?)) else { return Ok(Value::Nothing) };
    let mut names: Vec<_> =
        entries.flatten().map(|entry| (entry.path().is_dir(), PathBuf::from(entry.file_name()))).collect();
    names.sort_unstable();
    let spelt = |(is_folder, name): (bool, PathBuf)| {
        if is_folder { as_folder(&name) } else { name.to_string_lossy().into() }
    };
    Ok(Value::Texts(names.into_iter().map(spelt).collect()))
}

pub fn getinfo(session: &mut Session, _: &mut Arguments) -> Result<String> {
    let comments = session.working().rewrite.comments.clone();
    let path = session.working().path.clone();
    // Golly gives the lines as the file spells them, which only the file knows.
    if let Some(path) = path
        && let Ok(file) = session.read_quietly(&Source::File(path))
        && file.comments[..] == comments[..]
    {
        return Ok(file.comment_lines);
    }
    let line = |Comment { topic, text }: &Comment| format!("{} {text}\n", topic.hash_tag());
    Ok(comments.iter().map(line).collect())
}

pub fn getpath(session: &mut Session, _: &mut Arguments) -> Result<String> {
    Ok(session.working().path.as_ref().map(|path| path.to_string_lossy().into()).unwrap_or_default())
}

//! Writes what a package needs from the program itself: man pages, shell completions and file types.
//!
//! `cargo run --example desktop_files -- FOLDER`, where `FOLDER` stands for `/usr/share`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clap_complete::Shell;
use lightcone::internal::arguments;
use lightcone_core::formats::readable_extensions;

const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "bash-completion/completions", "lightcone"),
    (Shell::Fish, "fish/vendor_completions.d", "lightcone.fish"),
    (Shell::Zsh, "zsh/vendor-completions", "_lightcone"),
];

fn folder(share: &Path, name: &str) -> io::Result<PathBuf> {
    let folder = share.join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// One type of the shared MIME database, for every readable extension followed by `suffix`.
fn mime_type(name: &str, parent: &str, comment: &str, suffix: &str) -> String {
    let mut xml = format!("  <mime-type type=\"{name}\">\n");
    xml += &format!("    <comment>{comment}</comment>\n");
    xml += &format!("    <sub-class-of type=\"{parent}\"/>\n");
    for extension in readable_extensions() {
        xml += &format!("    <glob pattern=\"*.{extension}{suffix}\"/>\n");
    }
    xml + "  </mime-type>\n"
}

fn main() -> io::Result<()> {
    let share = PathBuf::from(env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?);
    clap_mangen::generate_to(arguments(), folder(&share, "man/man1")?)?;
    for (shell, place, name) in COMPLETIONS {
        let mut file = fs::File::create(folder(&share, place)?.join(name))?;
        clap_complete::generate(shell, &mut arguments(), "lightcone", &mut file);
    }

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += "<mime-info xmlns=\"http://www.freedesktop.org/standards/shared-mime-info\">\n";
    xml += &mime_type("application/x-life-pattern", "text/plain", "Life pattern", "");
    xml += &mime_type(
        "application/x-compressed-life-pattern",
        "application/gzip",
        "Compressed Life pattern",
        ".gz",
    );
    xml += "</mime-info>\n";
    fs::write(folder(&share, "mime/packages")?.join("lightcone.xml"), xml)
}

//! Where an export's frames go: into a PNG, numbered PNGs, a GIF, or a video that the user's `ffmpeg` encodes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;
use image::{Delay, Frame, ImageError, RgbaImage};
use tempfile::TempDir;

use crate::draft::Draft;
use crate::error::{Error, Result, plain};
use crate::render::Size;

/// The GIF encoder's speed, from 1 to 30. It trades quality for time only in a frame that has more
/// colours than a GIF's palette.
const GIF_SPEED: i32 = 10;
const VIDEO_EXTENSIONS: [&str; 4] = ["mp4", "webm", "mkv", "mov"];
/// The file in which `ffmpeg` says what went wrong.
const LOG_NAME: &str = "log.txt";

/// The kind of file that an export writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// One PNG, or a numbered one for each frame.
    Png,
    Gif,
    /// A video, with the extension that names its container.
    Video(&'static str),
}

/// Takes the next frame.
pub type AddFrame<'a> = dyn FnMut(RgbaImage) -> Result<()> + 'a;

fn from_image_error(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}

impl Medium {
    pub const USUAL_VIDEO: Self = Self::Video(VIDEO_EXTENSIONS[0]);

    pub fn of_path(path: &Path) -> Result<Self> {
        let all = [Self::Png, Self::Gif].into_iter().chain(VIDEO_EXTENSIONS.map(Self::Video));
        let extension = path.extension().unwrap_or_default();
        all.into_iter().find(|medium| extension.eq_ignore_ascii_case(medium.extension())).ok_or_else(|| {
            Error::Invalid(
                "a picture's name must end in .png or .gif, and a video's in .mp4, .webm, .mkv or .mov"
                    .into(),
            )
        })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Video(extension) => extension,
        }
    }
}

pub fn write_png(draft: Draft, image: &RgbaImage) -> Result<()> {
    draft.finish(|out| image.write_with_encoder(PngEncoder::new(out)).map_err(from_image_error))
}

/// Writes all the frames that `film` adds, or nothing if it fails.
pub fn record(
    path: &Path,
    size: Size,
    frames_a_second: u32,
    film: impl FnOnce(&mut AddFrame) -> Result<()>,
) -> Result<()> {
    let draft = Draft::new(path)?;
    match Medium::of_path(path)? {
        Medium::Png => record_pngs(path, film),
        Medium::Gif => draft.finish(|out| {
            let mut encoder = GifEncoder::new_with_speed(out, GIF_SPEED);
            encoder.set_repeat(Repeat::Infinite).map_err(from_image_error)?;
            let mut delays = (0..).map(|frame| gif_delay(frame, frames_a_second));
            film(&mut |image| {
                let delay = delays.next().expect("the delays never end");
                encoder.encode_frame(Frame::from_parts(image, 0, 0, delay)).map_err(from_image_error)
            })
        }),
        Medium::Video(extension) => {
            let mut ffmpeg = Ffmpeg::start(extension, size, frames_a_second)?;
            film(&mut |image| ffmpeg.add(&image))?;
            let mut video = ffmpeg.finish()?;
            draft.finish(|out| Ok(io::copy(&mut video, out).map(drop)?))
        }
    }
}

/// Returns how long a frame lasts. Each ends at the hundredth of a second nearest to its true end, so that the rate
/// is right on the whole.
fn gif_delay(frame: u32, rate: u32) -> Delay {
    let hundredths_until = |frame: u32| (100 * frame + rate / 2) / rate;
    Delay::from_numer_denom_ms(10 * (hundredths_until(frame + 1) - hundredths_until(frame)), 1)
}

/// The file of a frame, counted from 1: `run.png` gives `run-00001.png`.
pub fn numbered_path(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number:05}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

fn record_pngs(path: &Path, film: impl FnOnce(&mut AddFrame) -> Result<()>) -> Result<()> {
    let mut written = Vec::new();
    let outcome = film(&mut |image| {
        let own = numbered_path(path, written.len() + 1);
        // Nobody has been asked about these names, and frames left from a longer film would get mixed in.
        if own.exists() {
            let name = plain(&own.file_name().unwrap_or_default().to_string_lossy());
            return Err(Error::Invalid(format!(
                "{name} already exists; remove the earlier frames, or choose another name"
            )));
        }
        write_png(Draft::new(&own)?, &image)?;
        written.push(own);
        Ok(())
    });
    if outcome.is_err() {
        written.iter().try_for_each(fs::remove_file)?;
    }
    outcome
}

/// The user's `ffmpeg`, while it encodes. It works in a folder of its own, and is given only pixels and numbers, so no
/// name and no label can mean anything to it.
struct Ffmpeg {
    process: Child,
    folder: TempDir,
    name: String,
}

impl Ffmpeg {
    fn start(extension: &str, [width, height]: Size, frames_a_second: u32) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let name = format!("film.{extension}");
        let mut command = Command::new("ffmpeg");
        command.args(["-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba"]);
        command.args([
            "-video_size",
            &format!("{width}x{height}"),
            "-framerate",
            &frames_a_second.to_string(),
        ]);
        // The only pixel format that every player knows needs sides of even length.
        command.args([
            "-i",
            "pipe:0",
            "-vf",
            "pad=ceil(iw/2)*2:ceil(ih/2)*2",
            "-pix_fmt",
            "yuv420p",
            "-crf",
            "20",
            &name,
        ]);
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null());
        command.stderr(File::create(folder.path().join(LOG_NAME))?);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let process = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::Invalid(
                "a video needs the program ffmpeg, which is not on the PATH; install it, or write a .gif or numbered .png files"
                    .into(),
            ),
            _ => Error::Invalid(format!("ffmpeg could not be started: {error}")),
        })?;
        Ok(Self { process, folder, name })
    }

    fn add(&mut self, image: &RgbaImage) -> Result<()> {
        let input = self.process.stdin.as_mut().expect("its input is a pipe");
        input.write_all(image).map_err(|_| self.failure())
    }

    /// Waits for the video, and opens it.
    fn finish(&mut self) -> Result<File> {
        // Waiting closes its input first.
        if !self.process.wait()?.success() {
            return Err(self.failure());
        }
        File::open(self.folder.path().join(&self.name)).map_err(|_| self.failure())
    }

    fn failure(&mut self) -> Error {
        let status = self.process.wait().map(|status| status.to_string()).unwrap_or_default();
        let log = fs::read(self.folder.path().join(LOG_NAME)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        Error::Invalid(format!("ffmpeg failed: {}", plain(log.lines().next().unwrap_or(&status))))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It has usually ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

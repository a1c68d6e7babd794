//! A display of the test's own, with the program on it, driven through xdotool.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use lightcone::{Control, Options, Universe};

const WAYLAND_SOCKET: &str = "wayland-test";
/// The colours of a cell that has been alive for a while, and of one that has just been born.
const LIVE: [[u8; 3]; 2] = [[46, 184, 206], [255, 226, 122]];

/// A process that ends with the test.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    program: Option<Owned>,
    /// Weston, in a window of the display, if the program runs under Wayland.
    compositor: Option<Owned>,
    /// The window manager and the display.
    _servers: [Owned; 2],
    display: String,
    pub window: String,
    pub home: tempfile::TempDir,
    pub scale: &'static str,
    /// The address of the session bus.
    pub bus: String,
}

/// The limit only turns a hang into a failure.
pub fn until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Desktop {
    pub fn new() -> Self {
        let xvfb = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1920x1300x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut xvfb = Owned(xvfb.expect("Xvfb is installed"));
        let display =
            format!(":{}", BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let manager = Command::new("openbox")
            .env("DISPLAY", &display)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        let _servers = [Owned(manager.expect("openbox is installed")), xvfb];
        let desktop = Self {
            program: None,
            compositor: None,
            _servers,
            display,
            window: String::new(),
            home: tempfile::tempdir().unwrap(),
            scale: "1",
            bus: "disabled:".into(),
        };
        until("the window manager", || desktop.output("xdotool", "get_num_desktops"));
        desktop
    }

    /// Starts a session bus of the test's own, with assistive technology switched on. It lasts as long as the result does.
    pub fn start_accessibility_bus(&mut self) -> impl Drop + use<> {
        let mut daemon = self.command("dbus-daemon");
        daemon
            .args(["--session", "--nofork", "--print-address"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut daemon = Owned(daemon.env("GSETTINGS_BACKEND", "memory").spawn().expect("dbus is installed"));
        self.bus = BufReader::new(daemon.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        for switch in ["IsEnabled", "ScreenReaderEnabled"] {
            let set = "--session --print-reply --dest=org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties.Set";
            let arguments = format!("{set} string:org.a11y.Status string:{switch} variant:boolean:true");
            self.output("dbus-send", &arguments).expect("at-spi2-core is installed");
        }
        daemon
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.home).env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command.envs(
            ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"]
                .map(|name| (name, self.home.path())),
        );
        command.env("DBUS_SESSION_BUS_ADDRESS", &self.bus).env("WINIT_X11_SCALE_FACTOR", self.scale);
        command
    }

    pub fn output(&self, program: &str, arguments: &str) -> Option<String> {
        let output = self
            .command(program)
            .args(arguments.split(' '))
            .output()
            .unwrap_or_else(|_| panic!("{program} is installed"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Kills the program if it is running, and starts it on a file with this text.
    pub fn start(&mut self, text: &str) {
        self.program = None;
        std::fs::write(self.file("start.rle"), text).unwrap();
        // With no PATH there is no zenity, so the window's own browser is used.
        self.program = Some(Owned(
            self.command(env!("CARGO_BIN_EXE_lightcone")).arg("start.rle").env("PATH", "").spawn().unwrap(),
        ));
        let search = format!("search --onlyvisible --pid {}", self.pid());
        self.window = until("the window", || self.output("xdotool", &search));
        self.wait_for_title("start.rle");
        self.xdotool("windowactivate --sync WINDOW");
        // The pointer tints the cell that it is over, so it waits on an empty part of the menu bar.
        self.xdotool("mousemove --window WINDOW 700 12");
        self.settle();
    }

    /// Starts the program under Weston, whose window it fills. Its title cannot be seen there.
    pub fn start_on_wayland(&mut self, text: &str) {
        std::fs::write(self.file("start.rle"), text).unwrap();
        let mut weston = self.command("weston");
        // Not `--use-pixman`, with which Weston 10 crashes in about one start in thirty.
        weston.args(["--backend=x11-backend.so", "--shell=kiosk-shell.so"]);
        weston.args(["--width=1200", "--height=780", "--socket", WAYLAND_SOCKET]).stderr(Stdio::null());
        self.compositor = Some(Owned(weston.spawn().expect("Weston is installed")));
        self.window = until("Weston", || self.output("xdotool", "search --onlyvisible --class weston"));
        until("its socket", || self.file(WAYLAND_SOCKET).exists().then_some(()));

        let mut program = self.wayland_command(env!("CARGO_BIN_EXE_lightcone"));
        self.program = Some(Owned(program.arg("start.rle").env("PATH", "").spawn().unwrap()));
        self.xdotool("windowactivate --sync WINDOW");
        self.middle_of_cells();
        // Weston adds up the moves of X's pointer from a place of its own. A sweep into the corner brings the two together.
        self.xdotool("mousemove --window WINDOW 1199 779 sleep 0.5 mousemove --window WINDOW 0 0 sleep 0.5");
        self.settle();
    }

    pub fn wayland_command(&self, program: &str) -> Command {
        let mut command = self.command(program);
        command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", WAYLAND_SOCKET);
        command
    }

    pub fn pid(&self) -> u32 {
        self.program.as_ref().unwrap().0.id()
    }

    pub fn wait_for_exit(&mut self) -> bool {
        until("the exit", || self.program.as_mut().unwrap().0.try_wait().unwrap()).success()
    }

    pub fn xdotool(&self, arguments: &str) {
        self.output("xdotool", &arguments.replace("WINDOW", &self.window)).expect(arguments);
    }

    /// Presses keys, and lets what they do be drawn.
    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
        self.settle();
    }

    /// Opens a box with a key, types in it and submits it.
    pub fn enter(&self, key: &str, text: &str) {
        self.keys(key);
        self.xdotool(&format!("type -- {text}"));
        self.keys("Return");
    }

    pub fn drag(&self, points: &[(i32, i32)]) {
        let moves: Vec<String> =
            points.iter().map(|(x, y)| format!("mousemove --window WINDOW {x} {y}")).collect();
        // A press freezes the pointer until the window manager has seen it, and X merges the moves that are made meanwhile.
        self.xdotool(&[&moves[0], "mousedown 1 sleep 0.5", &moves.join(" "), "mouseup 1"].join(" "));
        self.settle();
    }

    /// The processor time that the program has used, in ticks.
    pub fn ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.pid())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    /// Waits until the program is idle, or for two seconds if it is running a pattern.
    pub fn settle(&self) {
        for _ in 0..13 {
            let before = self.ticks();
            std::thread::sleep(Duration::from_millis(150));
            if self.ticks() == before {
                break;
            }
        }
    }

    pub fn title(&self) -> Option<String> {
        self.output("xdotool", &format!("getwindowname {}", self.window))
    }

    pub fn wait_for_title(&self, start: &str) {
        until(start, || self.title().filter(|title| title.starts_with(start)));
    }

    pub fn wait_for_recovery_files(&self, count: usize) {
        until("the recovery files", || {
            let files = self.file("lightcone/recovery").read_dir().ok()?.flatten();
            let whole = files.filter(|file| file.path().extension() == Some("recovery".as_ref()));
            (whole.count() == count).then_some(())
        });
    }

    pub fn set_clipboard(&self, text: &str) {
        // xclip stays behind to serve the text, and ends with the display.
        let mut xclip = self
            .command("xclip")
            .args(["-selection", "clipboard"])
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        xclip.wait().unwrap();
        until("the clipboard", || {
            self.output("xclip", "-selection clipboard -o").filter(|held| held == text.trim())
        });
    }

    /// Saves under a new name, and reads that file back.
    pub fn saved(&self) -> Universe {
        let name = format!("saved-{}.mc", self.home.path().read_dir().unwrap().count());
        self.enter("ctrl+shift+l", &name);
        self.wait_for_title(&name);
        Universe::open(self.file(&name), &Options::default(), &Control::new()).unwrap()
    }

    pub fn screenshot(&self) -> image::RgbImage {
        self.output("import", &format!("-window {} shot.png", self.window)).unwrap();
        image::open(self.file("shot.png")).unwrap().into_rgb8()
    }

    /// The middle of the live cells on the canvas, found by their colour.
    pub fn middle_of_cells(&self) -> (i32, i32) {
        until("cells in view", || {
            let shot = self.screenshot();
            let on_canvas = |y: u32| y > shot.height() / 7 && y < shot.height() * 6 / 7;
            let lit =
                shot.enumerate_pixels().filter(|(_, y, pixel)| on_canvas(*y) && LIVE.contains(&pixel.0));
            let (xs, ys): (Vec<u32>, Vec<u32>) = lit.map(|(x, y, _)| (x, y)).unzip();
            let middle = |values: Vec<u32>| Some((values.iter().min()? + values.iter().max()?) as i32 / 2);
            middle(xs).zip(middle(ys))
        })
    }
}

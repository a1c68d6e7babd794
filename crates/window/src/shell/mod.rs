//! The real window and its event loop. It sleeps unless there is input, news from a thread, or a timer.

mod failure;
mod screen;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_winit::accesskit_winit;
use failure::WITHOUT_A_WINDOW;
use lightcone_core::error::{Error, Result};
use lightcone_core::{draft, signals};
use lightcone_documents::document::Source;
use screen::{Frame, Screen};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Icon, Window, WindowId};

use super::model::action::WindowAction;
use super::model::environment::{Environment, ExampleScripts};
use super::model::keys;
use super::tabs::row::Placement;
use super::window::app::App;

/// The most of the screen's width and height that a new window takes. The rest is for its frame and the desktop's bars.
const SCREEN_SHARE: [f64; 2] = [0.96, 0.86];
/// The smallest size of the window, in points.
const SMALLEST_WINDOW: LogicalSize<u32> = LogicalSize::new(640, 420);
const LONGEST_SIDE: u32 = 8000;
/// A frame that must be tried again waits this long, times the number of frames that have failed in a row.
const SHORTEST_RETRY: Duration = Duration::from_millis(5);
/// The longest wait before a frame is tried again.
const LONGEST_RETRY: Duration = Duration::from_secs(1);

/// The real window, with its graphics and its input. The fields are dropped in this order, since the first two hold on
/// to the display through the third.
struct OpenWindow {
    screen: Screen,
    input: egui_winit::State,
    window: Arc<Window>,
    title: String,
    /// Typing that waits for a box that is about to appear.
    typed_ahead: Vec<egui::Event>,
}

struct Shell {
    app: App,
    proxy: EventLoopProxy<Call>,
    open: Option<OpenWindow>,
    modifiers: ModifiersState,
    is_hidden: bool,
    failure: Option<Error>,
}

/// What reaches the event loop from other threads.
enum Call {
    /// There is news from the worker or from a background job.
    Wake,
    /// A screen reader, or the like, wants something.
    Accessibility(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for Call {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}

fn event_loop() -> Result<EventLoop<Call>> {
    let build = || {
        let mut builder = EventLoop::with_user_event();
        // The default menu takes Cmd+Q, and ends the process with no chance to ask about unsaved work.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        builder.build().ok()
    };
    // winit panics, and does not return an error, when a library that it loads is missing.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| ()));
    let event_loop = catch_unwind(build);
    std::panic::set_hook(hook);
    event_loop.ok().flatten().ok_or_else(|| {
        Error::Invalid(format!(
            "no display could be opened. Start lightcone from a desktop, or set DISPLAY or WAYLAND_DISPLAY (ssh -X does). \
             X11 also needs libx11-6, libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0. {WITHOUT_A_WINDOW}"
        ))
    })
}

/// Opens the window with a tab for each source, and returns when it has closed.
pub fn run(sources: Vec<Source>, example_scripts: ExampleScripts) -> Result<()> {
    run_until_closed(sources, example_scripts).inspect_err(failure::show)
}

fn run_until_closed(sources: Vec<Source>, example_scripts: ExampleScripts) -> Result<()> {
    let event_loop = event_loop()?;
    let proxy = parking_lot::Mutex::new(event_loop.create_proxy());
    // Once the loop has ended there is nobody left to wake.
    let wake = Arc::new(move || drop(proxy.lock().send_event(Call::Wake)));
    let (mut app, simulation) =
        App::new(egui::Context::default(), Environment::of_this_user(example_scripts, wake))?;
    signals::on_termination(app.worker.backup_flusher());
    app.start(sources);
    simulation.spawn()?;
    let mut shell = Shell {
        app,
        proxy: event_loop.create_proxy(),
        open: None,
        modifiers: ModifiersState::empty(),
        is_hidden: false,
        failure: None,
    };
    let ended = match catch_unwind(AssertUnwindSafe(|| event_loop.run_app(&mut shell))) {
        Ok(ended) => ended,
        Err(payload) => {
            shell.app.worker.backup_flusher()();
            let error = failure::of_panic(&*payload, shell.app.environment.recovery_folder.as_deref());
            // After a panic, nothing in the shell can be trusted to end tidily.
            std::mem::forget(shell);
            return Err(error);
        }
    };
    ended.map_err(|_| Error::Invalid("the connection to the display was lost".into()))?;
    shell.failure.map_or(Ok(()), Err)
}

fn icon() -> Option<Icon> {
    let image = image::load_from_memory(include_bytes!("icon.png")).ok()?.into_rgba8();
    Icon::from_rgba(image.to_vec(), image.width(), image.height()).ok()
}

/// Returns the size to open the window at, which is its last size as far as the screen has room. All sizes are in
/// points.
fn first_size(last: [u32; 2], screen: Option<LogicalSize<f64>>) -> LogicalSize<u32> {
    let smallest: [u32; 2] = SMALLEST_WINDOW.into();
    let screen: Option<[f64; 2]> = screen.filter(|size| size.width > 0.0).map(Into::into);
    let room = |axis: usize| screen.map_or(LONGEST_SIDE, |sides| (sides[axis] * SCREEN_SHARE[axis]) as u32);
    [0, 1].map(|axis| last[axis].min(room(axis)).max(smallest[axis])).into()
}

fn is_typing(event: &egui::Event) -> bool {
    matches!(event, egui::Event::Text(_) | egui::Event::Key { .. } | egui::Event::Paste(_))
}

fn is_decisive(event: &egui::Event) -> bool {
    use egui::Key::{Enter, Escape};
    matches!(
        event,
        egui::Event::PointerButton { .. } | egui::Event::Key { key: Enter | Escape, pressed: true, .. }
    )
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, proxy: EventLoopProxy<Call>, app: &App) -> Result<Self> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let screen = monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor()));
        let attributes = Window::default_attributes()
            .with_title("lightcone")
            .with_inner_size(first_size(app.settings.window, screen))
            .with_min_inner_size(SMALLEST_WINDOW)
            .with_window_icon(icon())
            // AccessKit must be given the window before that is first shown.
            .with_visible(false);
        // This name ties the window to the desktop entry, on Wayland as well.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lightcone", "lightcone");
        let refused = |_| Error::Invalid(format!("the display refused a window. {WITHOUT_A_WINDOW}"));
        let window = Arc::new(event_loop.create_window(attributes).map_err(refused)?);

        let scale = Some(window.scale_factor() as f32);
        let mut input =
            egui_winit::State::new(app.context.clone(), egui::ViewportId::ROOT, &window, scale, None, None);
        input.init_accesskit(event_loop, &window, proxy);
        window.set_visible(true);
        let screen = Screen::new(&window).map_err(failure::without_graphics)?;
        Ok(Self { screen, input, window, title: String::new(), typed_ahead: Vec::new() })
    }

    fn serve_clipboard(&mut self, app: &mut App) {
        if app.wanted_clipboard.is_none() {
            return;
        }
        let text = self.input.clipboard_text().filter(|text| !text.trim().is_empty());
        if text.is_none()
            && let Some(wanted_for) = app.use_for_a_picture()
            && let Ok(picture) = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_image())
        {
            let size = [picture.width, picture.height].map(|side| side as u32);
            return app.take_clipboard_picture(wanted_for, size, picture.bytes.into_owned());
        }
        app.take_clipboard(text);
    }

    /// Runs and draws one frame. Returns how long it may be until the next.
    fn frame(&mut self, app: &mut App, is_hidden: bool) -> Option<Duration> {
        let mut input = self.input.take_egui_input(&self.window);
        input.viewports.entry(egui::ViewportId::ROOT).or_default().fullscreen =
            Some(self.window.fullscreen().is_some());
        if app.awaits_focus() {
            self.typed_ahead.extend(input.events.extract_if(.., |event| is_typing(event)));
        } else {
            input.events.splice(..0, self.typed_ahead.drain(..));
        }
        let buffer_scale = self.screen.fit();
        let output = app.context.clone().run(input, |_| app.update(buffer_scale.unwrap_or(1.0)));
        self.input.handle_platform_output(&self.window, output.platform_output);
        self.serve_clipboard(app);
        for command in output.viewport_output.values().flat_map(|viewport| &viewport.commands) {
            if let egui::ViewportCommand::Fullscreen(is_wanted) = command {
                self.window.set_fullscreen(is_wanted.then_some(Fullscreen::Borderless(None)));
            }
        }
        let pixels_per_point = output.pixels_per_point;
        let frame = (buffer_scale.is_some() && !is_hidden).then(|| Frame {
            picture: app.picture(),
            shapes: app.context.tessellate(output.shapes, pixels_per_point),
            pixels_per_point,
        });
        let is_shown = self.screen.present(frame, output.textures_delta);
        if !is_shown || !self.typed_ahead.is_empty() {
            return Some((SHORTEST_RETRY * self.screen.failures().max(1)).min(LONGEST_RETRY));
        }
        output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay)
    }
}

impl Shell {
    fn frame(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        let delay = open.frame(&mut self.app, self.is_hidden);
        let due = delay.and_then(|delay| Instant::now().checked_add(delay));
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn redraw(&self) {
        if let Some(open) = &self.open {
            open.window.request_redraw();
        }
    }

    /// Whether input that waits for a frame may make an edit, or open or close a box, a menu or a tab.
    fn has_decisive_input(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.input.egui_input().events.iter().any(is_decisive))
    }

    /// Acts on news now, unless there is input that must be acted on first.
    fn catch_up(&mut self) {
        if !self.has_decisive_input() {
            self.app.catch_up();
        }
        self.redraw();
    }

    /// Offers a key press to the app. Returns false if the key is for egui.
    fn press_key(&mut self, event_loop: &ActiveEventLoop, key: &KeyEvent) -> bool {
        if self.has_decisive_input() {
            self.frame(event_loop);
        }
        let is_taken = self.app.press_key(keys::name(key, self.modifiers).as_deref(), key.repeat);
        if let Some(open) = &mut self.open {
            open.serve_clipboard(&mut self.app);
        }
        is_taken
    }
}

impl ApplicationHandler<Call> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_some() {
            return;
        }
        match OpenWindow::new(event_loop, self.proxy.clone(), &self.app) {
            Ok(open) => {
                self.app.dialog_owner = Arc::downgrade(&open.window);
                self.open = Some(open);
            }
            Err(error) => {
                self.failure = Some(error);
                event_loop.exit();
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, call: Call) {
        if let (Call::Accessibility(event), Some(open)) = (call, &mut self.open) {
            match event.window_event {
                accesskit_winit::WindowEvent::InitialTreeRequested => self.app.context.enable_accesskit(),
                accesskit_winit::WindowEvent::ActionRequested(request) => {
                    open.input.on_accesskit_action_request(request)
                }
                accesskit_winit::WindowEvent::AccessibilityDeactivated => {
                    self.app.context.disable_accesskit()
                }
            }
        }
        self.catch_up();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &self.open else { return };
        match &event {
            WindowEvent::RedrawRequested => return self.frame(event_loop),
            // winit panics if the window is asked anything after this, even by a destructor.
            WindowEvent::Destroyed => {
                std::mem::forget(self.open.take());
                return event_loop.exit();
            }
            WindowEvent::CloseRequested => {
                self.app.perform(WindowAction::Quit.into());
                self.catch_up();
            }
            WindowEvent::DroppedFile(path) => self.app.open(Source::File(path.clone()), Placement::Current),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Resized(size)
                if size.width > 0 && !open.window.is_maximized() && open.window.fullscreen().is_none() =>
            {
                self.app.settings.window = size.to_logical::<u32>(open.window.scale_factor()).into();
            }
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } => {
                let is_taken = key.state.is_pressed() && self.press_key(event_loop, key);
                if is_taken {
                    return self.redraw();
                }
            }
            _ => {}
        }
        if let Some(open) = &mut self.open
            && open.input.on_window_event(&open.window, &event).repaint
        {
            open.window.request_redraw();
        }
    }

    /// Exits if the app has quit, and updates the title. This is not done in a redraw, which a hidden window does not
    /// get.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.app.has_quit {
            event_loop.exit();
        }
        if let Some(open) = &mut self.open
            && open.title != self.app.title()
        {
            open.title = self.app.title();
            open.window.set_title(&open.title);
        }
    }

    /// Stops the worker and saves the settings. On macOS the process ends straight after this, when it is quit from the
    /// Dock or at logout.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.worker.close();
        self.app.save_settings();
        draft::abandon_all();
        // The graphics and the clipboard must go while the display's connection is still open.
        self.open = None;
    }
}

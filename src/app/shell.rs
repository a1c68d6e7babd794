//! The window and its event loop. It sleeps unless there is input, news from a thread, or a timer.

use std::sync::Arc;
use std::time::Instant;

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::{Icon, Window, WindowId};

use super::actions::Action;
use super::screen::Screen;
use super::{App, keys};
use crate::error::{Error, Result};
use crate::worker::Source;

const WITHOUT_A_WINDOW: &str = "`lightcone run FILE` and `lightcone render FILE` work without a window.";

struct Open {
    window: Arc<Window>,
    screen: Screen,
    input: egui_winit::State,
    title: String,
    /// Typing that waits for a box that is about to appear.
    typed_ahead: Vec<egui::Event>,
}

struct Shell {
    app: App,
    open: Option<Open>,
    modifiers: ModifiersState,
    hidden: bool,
    failure: Option<Error>,
}

/// winit panics, and does not return an error, when a library that it loads is missing.
fn event_loop() -> Option<EventLoop<()>> {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| ()));
    let event_loop = std::panic::catch_unwind(|| EventLoop::with_user_event().build().ok());
    std::panic::set_hook(hook);
    event_loop.ok().flatten()
}

pub fn run(source: Option<Source>) -> Result<()> {
    let event_loop = event_loop().ok_or_else(|| {
        Error::Invalid(format!(
            "no display could be opened. Start lightcone from a desktop, or set DISPLAY or WAYLAND_DISPLAY (ssh -X does). \
             X11 also needs libx11-6, libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0. {WITHOUT_A_WINDOW}"
        ))
    })?;
    let proxy = parking_lot::Mutex::new(event_loop.create_proxy());
    // Once the loop has ended there is nobody left to wake.
    let app = App::new(source, Arc::new(move || proxy.lock().send_event(()).unwrap_or_default()))?;
    let mut shell =
        Shell { app, open: None, modifiers: ModifiersState::empty(), hidden: false, failure: None };
    let ended = event_loop.run_app(&mut shell);
    shell.app.settings.save();
    ended.map_err(|_| Error::Invalid("the connection to the display was lost".into()))?;
    shell.failure.map_or(Ok(()), Err)
}

impl Shell {
    fn open_window(&self, event_loop: &ActiveEventLoop) -> Result<Open> {
        let icon = image::load_from_memory(include_bytes!("../../assets/lightcone.png"))
            .ok()
            .map(|icon| icon.into_rgba8());
        let [width, height] = self.app.settings.now.window.map(|side| side.clamp(400, 8000));
        let attributes = Window::default_attributes()
            .with_title("lightcone")
            .with_inner_size(LogicalSize::new(width, height))
            .with_min_inner_size(LogicalSize::new(640, 420))
            .with_window_icon(
                icon.and_then(|icon| Icon::from_rgba(icon.to_vec(), icon.width(), icon.height()).ok()),
            );
        // This name ties the window to the desktop entry, on Wayland as well.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lightcone", "lightcone");
        let window = event_loop.create_window(attributes);
        let window = Arc::new(
            window
                .map_err(|_| Error::Invalid(format!("the display refused a window. {WITHOUT_A_WINDOW}")))?,
        );
        let screen = Screen::new(&window).map_err(|error| {
            Error::Invalid(format!(
                "no graphics driver could be used ({error}). Install a Vulkan or OpenGL driver: on Debian or Ubuntu, \
                 libvulkan1 and mesa-vulkan-drivers, which work even without a graphics card. {WITHOUT_A_WINDOW}"
            ))
        })?;
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(
            self.app.context.clone(),
            egui::ViewportId::ROOT,
            &window,
            scale,
            None,
            None,
        );
        Ok(Open { window, screen, input, title: String::new(), typed_ahead: Vec::new() })
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) {
        let (Some(open), app) = (&mut self.open, &mut self.app) else { return };
        if std::mem::take(&mut app.wants_clipboard) {
            app.take_clipboard(open.input.clipboard_text());
        }
        let mut input = open.input.take_egui_input(&open.window);
        if app.is_box_opening() {
            let typing = |event: &mut egui::Event| {
                matches!(event, egui::Event::Text(_) | egui::Event::Key { .. } | egui::Event::Paste(_))
            };
            open.typed_ahead.extend(input.events.extract_if(.., typing));
        } else {
            input.events.splice(..0, open.typed_ahead.drain(..));
        }
        // Resizing only here, once a frame, keeps a burst of resizes from building a backlog.
        let visible = open.screen.fit(&open.window) && !self.hidden;
        app.buffer_scale = open.screen.scale();
        let output = app.context.clone().run(input, |_| app.update());
        open.input.handle_platform_output(&open.window, output.platform_output);
        let shapes = app.context.tessellate(output.shapes, output.pixels_per_point);
        if visible {
            open.screen.paint(|pixels, size, fresh| app.paint_canvas(pixels, size, fresh));
        }
        let shown = open.screen.present(
            &open.window,
            visible.then_some(&shapes),
            output.textures_delta,
            output.pixels_per_point,
        );

        let title = app.title();
        if title != open.title {
            open.window.set_title(&title);
            open.title = title;
        }
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let soon = (!shown || app.wants_clipboard || !open.typed_ahead.is_empty())
            .then_some(std::time::Duration::from_millis(5));
        let due = soon.or(delay).and_then(|delay| Instant::now().checked_add(delay));
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        if app.quitting {
            app.worker.close();
            event_loop.exit();
        }
    }

    fn redraw(&self) {
        self.open.iter().for_each(|open| open.window.request_redraw());
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            match self.open_window(event_loop) {
                Ok(open) => self.open = Some(open),
                Err(error) => {
                    self.failure = Some(error);
                    event_loop.exit();
                }
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.redraw();
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &self.open else { return };
        match &event {
            WindowEvent::RedrawRequested => return self.frame(event_loop),
            // winit panics if the window is asked anything after this. The recovery file stays.
            WindowEvent::Destroyed => {
                std::mem::forget(self.open.take());
                return event_loop.exit();
            }
            WindowEvent::CloseRequested => self.app.perform(Action::Quit),
            WindowEvent::DroppedFile(path) => self.app.open(Source::File(path.clone()), None),
            WindowEvent::Occluded(hidden) => self.hidden = *hidden,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Resized(size) if size.width > 0 && !open.window.is_maximized() => {
                self.app.settings.now.window = size.to_logical::<u32>(open.window.scale_factor()).into();
            }
            WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } if key.state.is_pressed() => {
                // A click or an Enter that egui has not seen yet may decide whose key this is.
                let decisive = |event: &egui::Event| {
                    matches!(
                        event,
                        egui::Event::PointerButton { .. }
                            | egui::Event::Key {
                                key: egui::Key::Enter | egui::Key::Escape,
                                pressed: true,
                                ..
                            }
                    )
                };
                if open.input.egui_input().events.iter().any(decisive) {
                    self.frame(event_loop);
                }
                if !self.app.wants_keys() {
                    if let Some(action) =
                        keys::name(key, self.modifiers).and_then(|name| Action::for_key(&name, key.repeat))
                    {
                        self.app.perform(action);
                    }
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
}

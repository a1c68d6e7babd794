//! The graphics: the `pixels` framebuffer, with egui drawn over it.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, TextureId, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use pixels::wgpu::{self, TextureFormat};
use pixels::{Pixels, PixelsBuilder, ScalingMode, SurfaceTexture};
use winit::window::Window;

use crate::tabs::painter::{Painter, Picture};

/// The most pixels in the buffer. `pixels` works out a buffer's length as an `f32`, which is exact only up to here.
const LARGEST_BUFFER: u64 = 1 << 24;
/// After this many failed frames in a row, the surface is taken to be lost and is made anew.
const MOST_FAILURES: u32 = 10;

/// The best of the formats that a surface has. egui blends correctly only without sRGB conversion.
fn best_format(formats: &[TextureFormat]) -> Option<TextureFormat> {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    let preferred = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb];
    preferred.into_iter().find(|format| formats.contains(format)).or(formats.first().copied())
}

/// Asks the surface for its best format, through the adapter that `pixels` will choose. `pixels` panics if it is given
/// a format that the surface lacks, and left to itself assumes an sRGB one.
fn surface_format(window: &Arc<Window>, backends: wgpu::Backends) -> Result<TextureFormat, pixels::Error> {
    let instance = wgpu::Instance::new(&wgpu::InstanceDescriptor { backends, ..Default::default() });
    let surface = instance.create_surface(Arc::clone(window))?;
    let adapter =
        pollster::block_on(wgpu::util::initialize_adapter_from_env_or_default(&instance, Some(&surface)));
    let adapter = adapter.map_err(|_| pixels::Error::AdapterNotFound)?;
    best_format(&surface.get_capabilities(&adapter).formats).ok_or(pixels::Error::AdapterNotFound)
}

/// The buffer's size for a surface: the same, or on a huge screen a whole number of times smaller.
fn buffer_size([width, height]: [u32; 2]) -> [u32; 2] {
    let mut shrink = 1;
    while u64::from(width / shrink) * u64::from(height / shrink) > LARGEST_BUFFER {
        shrink += 1;
    }
    [width / shrink, height / shrink]
}

/// Everything that must be made anew when the surface or the device is lost.
struct Graphics {
    renderer: Renderer,
    pixels: Pixels<'static>,
    /// wgpu has reported an error, which by default would have been a panic.
    is_broken: Arc<AtomicBool>,
    surface: [u32; 2],
    buffer: [u32; 2],
    painter: Painter,
}

impl Graphics {
    fn new(window: &Arc<Window>) -> Result<Self, pixels::Error> {
        if let Some(backends) = wgpu::Backends::from_env() {
            return Self::through(window, backends);
        }
        // wgpu would try Vulkan first, and on Windows some Vulkan and OpenGL drivers end the process that loads them.
        let dx12 =
            || catch_unwind(AssertUnwindSafe(|| Self::through(window, wgpu::Backends::DX12).ok())).ok()?;
        match cfg!(windows).then(dx12).flatten() {
            Some(graphics) => Ok(graphics),
            None => Self::through(window, wgpu::Backends::all()),
        }
    }

    fn through(window: &Arc<Window>, backends: wgpu::Backends) -> Result<Self, pixels::Error> {
        let format = surface_format(window, backends)?;
        // With the buffer in the surface's colour space, its bytes reach the screen unchanged.
        let buffer_format =
            if format.is_srgb() { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
        let builder = PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, Arc::clone(window)));
        let mut pixels = builder
            .wgpu_backend(backends)
            .texture_format(buffer_format)
            .surface_texture_format(format)
            .build()?;
        pixels.set_scaling_mode(ScalingMode::Fill);
        let is_broken = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_broken);
        pixels.device().on_uncaptured_error(Arc::new(move |_| flag.store(true, Relaxed)));
        // Flat panels gain nothing from dithering, and software graphics pay for it on every pixel.
        let options = RendererOptions { dithering: false, ..RendererOptions::default() };
        let renderer = Renderer::new(pixels.device(), format, options);
        Ok(Self { renderer, pixels, is_broken, surface: [1; 2], buffer: [1; 2], painter: Painter::default() })
    }

    fn resize(&mut self, surface: [u32; 2]) -> Result<(), pixels::TextureError> {
        let buffer = buffer_size(surface);
        self.pixels.resize_surface(surface[0], surface[1])?;
        self.pixels.resize_buffer(buffer[0], buffer[1])?;
        self.surface = surface;
        self.buffer = buffer;
        self.painter.forget();
        Ok(())
    }

    fn update_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        self.renderer.update_texture(self.pixels.device(), self.pixels.queue(), id, delta);
    }

    fn draw(&mut self, window: &Window, frame: Frame) -> Result<(), pixels::Error> {
        let buffer = self.buffer.map(|side| side as usize);
        self.painter.paint(frame.picture, self.pixels.frame_mut().as_chunks_mut().0, buffer);
        let screen =
            ScreenDescriptor { size_in_pixels: self.surface, pixels_per_point: frame.pixels_per_point };
        self.pixels.render_with(|encoder, view, context| {
            context.scaling_renderer.render(encoder, view);
            self.renderer.update_buffers(&context.device, &context.queue, encoder, &frame.shapes, &screen);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let attachment =
                wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let pass =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
            self.renderer.render(
                &mut encoder.begin_render_pass(&pass).forget_lifetime(),
                &frame.shapes,
                &screen,
            );
            // On Wayland this makes winit hold back redraws while the window is hidden. Without it, the next
            // frame would block until the window was shown again.
            window.pre_present_notify();
            Ok(())
        })
    }
}

/// What is to be shown: the cells, and egui's shapes over them.
pub struct Frame {
    pub picture: Picture,
    pub shapes: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
}

pub struct Screen {
    /// The graphics, or `None` from when they are lost until they have been made anew.
    graphics: Option<Graphics>,
    window: Arc<Window>,
    failures: u32,
    /// What each of egui's textures was made from, to make it again with the graphics.
    textures: HashMap<TextureId, Vec<ImageDelta>>,
}

impl Screen {
    pub fn new(window: &Arc<Window>) -> Result<Self, pixels::Error> {
        let graphics = Some(Graphics::new(window)?);
        Ok(Self { graphics, window: Arc::clone(window), failures: 0, textures: HashMap::new() })
    }

    /// Uses the graphics, and drops them if they turn out to be lost. wgpu 27 reports some losses only by a
    /// panic, such as one found in `present`.
    fn with_graphics<T>(&mut self, work: impl FnOnce(&mut Graphics) -> T) -> Option<T> {
        let graphics = self.graphics.as_mut()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(graphics))).ok();
        if outcome.is_none() || graphics.is_broken.load(Relaxed) {
            self.graphics = None;
            return None;
        }
        outcome
    }

    fn reconnect(&mut self) {
        self.graphics = catch_unwind(AssertUnwindSafe(|| Graphics::new(&self.window).ok())).ok().flatten();
        let textures = self.textures.clone();
        self.with_graphics(|graphics| {
            for (id, deltas) in &textures {
                for delta in deltas {
                    graphics.update_texture(*id, delta);
                }
            }
        });
    }

    /// Follows the window's size, and returns the buffer's pixels for each of the screen's. `None` if there is
    /// nothing to draw on. Doing this only once a frame keeps a burst of resizes from building a backlog.
    pub fn fit(&mut self) -> Option<f32> {
        if self.graphics.is_none() {
            self.reconnect();
        }
        let size: [u32; 2] = self.window.inner_size().into();
        self.with_graphics(|graphics| {
            if graphics.surface != size {
                graphics.resize(size).ok()?;
            }
            Some(graphics.buffer[0] as f32 / graphics.surface[0] as f32)
        })?
    }

    /// Takes egui's changes to its textures, and shows a frame if there is one. Returns false if that should be
    /// tried again.
    pub fn present(&mut self, frame: Option<Frame>, textures: TexturesDelta) -> bool {
        for (id, delta) in textures.set {
            self.with_graphics(|graphics| graphics.update_texture(id, &delta));
            let deltas = self.textures.entry(id).or_default();
            if delta.is_whole() {
                deltas.clear();
            }
            deltas.push(delta);
        }
        let window = Arc::clone(&self.window);
        let drawn =
            self.with_graphics(|graphics| frame.is_none_or(|frame| graphics.draw(&window, frame).is_ok()));
        for id in textures.free {
            self.textures.remove(&id);
            self.with_graphics(|graphics| graphics.renderer.free_texture(&id));
        }
        let is_shown = drawn == Some(true);
        self.failures = if is_shown { 0 } else { self.failures + 1 };
        if !is_shown && self.failures.is_multiple_of(MOST_FAILURES) {
            self.graphics = None;
        }
        is_shown
    }

    /// How many frames in a row have failed.
    pub fn failures(&self) -> u32 {
        self.failures
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::screen::TextureFormat::*;

    #[test]
    fn the_format_is_always_one_that_the_surface_has() {
        assert_eq!(best_format(&[Bgra8UnormSrgb, Bgra8Unorm]), Some(Bgra8Unorm));
        assert_eq!(best_format(&[Rgba16Float, Rgba8Unorm]), Some(Rgba8Unorm));
        assert_eq!(best_format(&[Rgb10a2Unorm, Rgba8UnormSrgb]), Some(Rgba8UnormSrgb));
        assert_eq!(best_format(&[Rgb10a2Unorm]), Some(Rgb10a2Unorm));
        assert_eq!(best_format(&[]), None);
    }

    #[test]
    fn a_huge_screen_gets_a_smaller_buffer() {
        assert_eq!(buffer_size([5120, 2880]), [5120, 2880]);
        assert_eq!(buffer_size([6016, 3384]), [3008, 1692]);
    }
}

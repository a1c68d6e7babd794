//! The graphics: the `pixels` framebuffer, with egui drawn over it.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, TextureId, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use pixels::wgpu::{self, TextureFormat};
use pixels::{Pixels, PixelsBuilder, ScalingMode, SurfaceTexture};
use winit::window::Window;

use crate::render::Size;

/// `pixels` works out a buffer's length as an `f32`, which is exact only up to here.
const LARGEST_BUFFER: u32 = 1 << 24;
/// After this many failed frames in a row, the surface is taken to be lost and is made anew.
const MOST_FAILURES: u32 = 10;

pub struct Screen {
    /// Absent only if making it anew has failed.
    gpu: Option<(Pixels<'static>, Renderer)>,
    surface: [u32; 2],
    buffer: [u32; 2],
    /// The buffer has been cleared since it was last painted.
    fresh: bool,
    failures: u32,
    /// What each of egui's textures was made from, to make it again with the surface.
    textures: HashMap<TextureId, Vec<ImageDelta>>,
}

fn connect(window: &Arc<Window>) -> Result<(Pixels<'static>, Renderer), pixels::Error> {
    let builder = || PixelsBuilder::new(1, 1, SurfaceTexture::new(1, 1, Arc::clone(window)));
    let mut pixels = builder().build()?;
    // egui blends correctly only without sRGB conversion, and asking for a format that the surface lacks is a panic.
    let formats = &pixels.context().surface_capabilities.formats;
    if let Some(format) = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm]
        .into_iter()
        .find(|format| formats.contains(format))
    {
        drop(pixels);
        pixels =
            builder().texture_format(TextureFormat::Rgba8Unorm).surface_texture_format(format).build()?;
    }
    pixels.set_scaling_mode(ScalingMode::Fill);
    // Flat panels gain nothing from dithering, and software graphics pay for it on every pixel.
    let options = RendererOptions { dithering: false, ..RendererOptions::default() };
    let renderer = Renderer::new(pixels.device(), pixels.surface_texture_format(), options);
    Ok((pixels, renderer))
}

impl Screen {
    pub fn new(window: &Arc<Window>) -> Result<Self, pixels::Error> {
        Ok(Self {
            gpu: Some(connect(window)?),
            surface: [1; 2],
            buffer: [1; 2],
            fresh: true,
            failures: 0,
            textures: HashMap::new(),
        })
    }

    /// Follows the window's size. Returns whether there is anything to draw on.
    pub fn fit(&mut self, window: &Window) -> bool {
        let Some((pixels, _)) = &mut self.gpu else { return false };
        let [width, height]: [u32; 2] = window.inner_size().into();
        if [width, height] != self.surface {
            let shrink = (1..)
                .find(|shrink| {
                    u64::from(width / shrink) * u64::from(height / shrink) <= LARGEST_BUFFER.into()
                })
                .unwrap_or(1);
            let buffer = [width / shrink, height / shrink];
            if pixels
                .resize_surface(width, height)
                .and_then(|()| pixels.resize_buffer(buffer[0], buffer[1]))
                .is_err()
            {
                return false;
            }
            (self.surface, self.buffer, self.fresh) = ([width, height], buffer, true);
        }
        true
    }

    /// Buffer pixels for each of the screen's.
    pub fn scale(&self) -> f32 {
        self.buffer[0] as f32 / self.surface[0] as f32
    }

    /// Hands out the buffer, its size, and whether what was last painted is gone.
    pub fn paint(&mut self, paint: impl FnOnce(&mut [[u8; 4]], Size, bool)) {
        if let Some((pixels, _)) = &mut self.gpu {
            paint(
                pixels.frame_mut().as_chunks_mut().0,
                self.buffer.map(|side| side as usize),
                std::mem::take(&mut self.fresh),
            );
        }
    }

    /// Shows the buffer under `shapes`, if there are any. Returns false if the frame should be tried again.
    pub fn present(
        &mut self,
        window: &Arc<Window>,
        shapes: Option<&Vec<ClippedPrimitive>>,
        textures: TexturesDelta,
        pixels_per_point: f32,
    ) -> bool {
        for (id, delta) in textures.set {
            if let Some((pixels, renderer)) = &mut self.gpu {
                renderer.update_texture(pixels.device(), pixels.queue(), id, &delta);
            }
            let deltas = self.textures.entry(id).or_default();
            deltas.retain(|_| !delta.is_whole());
            deltas.push(delta);
        }
        let screen = ScreenDescriptor { size_in_pixels: self.surface, pixels_per_point };
        let shown = self.gpu.as_mut().is_some_and(|(pixels, renderer)| {
            shapes.is_none_or(|shapes| draw(pixels, renderer, shapes, &screen))
        });
        for id in textures.free {
            self.textures.remove(&id);
            self.gpu.iter_mut().for_each(|(_, renderer)| renderer.free_texture(&id));
        }
        self.failures = if shown { 0 } else { self.failures + 1 };
        if self.failures % MOST_FAILURES == MOST_FAILURES - 1 {
            self.reconnect(window);
        }
        shown
    }

    fn reconnect(&mut self, window: &Arc<Window>) {
        // A window can have only one surface at a time.
        self.gpu = None;
        (self.gpu, self.surface) = (connect(window).ok(), [1; 2]);
        if let Some((pixels, renderer)) = &mut self.gpu {
            for (id, deltas) in &self.textures {
                deltas
                    .iter()
                    .for_each(|delta| renderer.update_texture(pixels.device(), pixels.queue(), *id, delta));
            }
        }
    }
}

fn draw(
    pixels: &Pixels,
    renderer: &mut Renderer,
    shapes: &[ClippedPrimitive],
    screen: &ScreenDescriptor,
) -> bool {
    let outcome = pixels.render_with(|encoder, view, context| {
        context.scaling_renderer.render(encoder, view);
        renderer.update_buffers(&context.device, &context.queue, encoder, shapes, screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, screen);
        Ok(())
    });
    outcome.is_ok()
}

//! The window's type sizes, spacing and colours, and the small widgets that several panels share.

use std::sync::Arc;

use egui::text::{CCursor, CCursorRange};
use egui::{
    Color32, ColorImage, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Id,
    Label, Margin, RichText, Sense, Shadow, Stroke, TextEdit, TextStyle, TextureHandle, TextureOptions, Ui,
    Visuals, vec2,
};
pub use egui_phosphor::regular as icon;
use lightcone_core::count::{brief, grouped};
use lightcone_core::render::Colour;
use num_bigint::BigUint;

/// The type size of small print, in points.
pub const SMALL: f32 = 11.5;
/// The type size where room is short, as in the status line and the tabs, in points.
pub const COMPACT: f32 = 12.5;
/// The type size of ordinary text and of buttons, in points.
pub const BODY: f32 = 13.5;
/// The type size of titles, in points.
pub const TITLE: f32 = 17.0;
/// The type size of icons, in points.
pub const ICON: f32 = 17.0;

/// The space between neighbouring widgets, in points.
pub const GAP: f32 = 6.0;
/// The space between groups of widgets, in points.
pub const WIDE_GAP: f32 = 14.0;
/// The space from the canvas's edge to what floats on it, in points.
pub const INSET: f32 = 10.0;
/// The height of a button.
pub const CONTROL: f32 = 24.0;
pub const CORNER: u8 = 6;
pub const MENU_WIDTH: f32 = 230.0;
const MENU_ROW: f32 = 22.0;

pub const AMBER: Color32 = Color32::from_rgb(245, 184, 60);
pub const DEEP_AMBER: Color32 = Color32::from_rgb(206, 116, 0);
pub const BLUE: Color32 = Color32::from_rgb(84, 160, 240);
pub const GREEN: Color32 = Color32::from_rgb(64, 190, 130);
pub const PINK: Color32 = Color32::from_rgb(255, 84, 170);
pub const RED: Color32 = Color32::from_rgb(244, 116, 110);
pub const TEXT_ON_AMBER: Color32 = Color32::from_rgb(36, 24, 0);

const BOLD: &str = "bold";

/// Installs the fonts for the text and for the icons, which are letters of a font of their own. Call this once, before
/// the first frame.
pub fn install_fonts(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let icons = egui_phosphor::Variant::Regular.font_data();
    fonts.font_data.insert("icons".into(), Arc::new(icons));
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    for (name, family, data) in [
        ("regular", FontFamily::Proportional, notosans::REGULAR_TTF),
        (BOLD, FontFamily::Name(BOLD.into()), notosans::BOLD_TTF),
    ] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(data)));
        fonts
            .families
            .insert(family, [name.into(), "icons".into()].into_iter().chain(fallbacks.clone()).collect());
    }
    context.set_fonts(fonts);
}

pub fn apply(context: &Context, light: bool) {
    let mut visuals = if light { Visuals::light() } else { Visuals::dark() };
    let pick = |dark: [u8; 3], pale: [u8; 3]| {
        let [r, g, b] = if light { pale } else { dark };
        Color32::from_rgb(r, g, b)
    };
    visuals.panel_fill = Color32::TRANSPARENT;
    visuals.window_fill = pick([29, 34, 45], [255, 255, 255]);
    visuals.extreme_bg_color = pick([13, 16, 23], [255, 255, 255]);
    visuals.window_stroke = Stroke::new(1.0, pick([52, 60, 78], [206, 210, 218]));
    visuals.popup_shadow = Shadow {
        offset: [0, 3],
        blur: 12,
        spread: 0,
        color: Color32::from_black_alpha(if light { 28 } else { 90 }),
    };
    visuals.menu_corner_radius = CornerRadius::same(CORNER + 2);
    visuals.selection.bg_fill = pick([34, 66, 112], [208, 226, 250]);
    visuals.selection.stroke.color = pick([236, 244, 255], [10, 44, 100]);
    visuals.weak_text_color = Some(pick([170, 180, 198], [76, 84, 100]));
    // A disabled widget must still be readable.
    visuals.disabled_alpha = 0.68;
    visuals.text_edit_bg_color = Some(pick([13, 16, 23], [232, 235, 241]));
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = pick([40, 46, 60], [216, 219, 226]);
    for (widget, fill) in [
        (&mut widgets.noninteractive, pick([22, 26, 35], [243, 244, 247])),
        (&mut widgets.inactive, pick([39, 45, 59], [228, 231, 237])),
        (&mut widgets.hovered, pick([50, 58, 76], [214, 219, 228])),
        (&mut widgets.active, pick([56, 66, 88], [204, 211, 223])),
        (&mut widgets.open, pick([50, 58, 76], [214, 219, 228])),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.corner_radius = CornerRadius::same(CORNER);
        widget.expansion = 0.0;
        widget.fg_stroke.color = pick([222, 228, 238], [20, 24, 34]);
    }
    widgets.hovered.bg_stroke = Stroke::NONE;
    widgets.active.bg_stroke = Stroke::NONE;
    widgets.open.bg_stroke = Stroke::NONE;
    widgets.active.fg_stroke.color = pick([255, 255, 255], [0, 0, 0]);
    context.set_theme(if light { egui::Theme::Light } else { egui::Theme::Dark });
    context.set_visuals(visuals);
    context.style_mut(|style| {
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.item_spacing = vec2(GAP, 5.0);
        // A row is as tall as a button, so that a label beside one lines up with it.
        style.spacing.interact_size.y = CONTROL;
        style.interaction.selectable_labels = false;
        // Panels appear at once, so the canvas is not drawn again for every frame of a slide.
        style.animation_time = 0.0;
        for (kind, size) in [(TextStyle::Body, BODY), (TextStyle::Button, BODY), (TextStyle::Small, SMALL)] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Heading, bold(TITLE));
    });
    context.options_mut(|options| options.zoom_with_keyboard = false);
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

/// The colour behind the panels. It is painted into the canvas's buffer and not by egui, because
/// with software graphics every pixel that is drawn twice takes time from a run.
pub fn backdrop(context: &Context) -> Color32 {
    context.style().visuals.widgets.noninteractive.bg_fill
}

/// Returns a colour to use for text. On the light theme it is darkened, so that it can be read.
pub fn ink(context: &Context, colour: Color32) -> Color32 {
    if context.style().visuals.dark_mode { colour } else { colour.lerp_to_gamma(Color32::BLACK, 0.46) }
}

/// Returns a colour's luminance from 0 to 1, as the web's guidelines on contrast define it.
pub fn luminance(colour: Color32) -> f32 {
    let linear = egui::Rgba::from(colour);
    0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b()
}

pub fn colour32([red, green, blue, _]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Returns the frame that goes round something which floats on the canvas.
pub fn floating(context: &Context) -> Frame {
    Frame::popup(&context.style()).corner_radius(CORNER + 3).inner_margin(Margin::symmetric(10, 5))
}

/// Packs the rows of a menu closely, so that the longest fits in a small window.
pub fn lay_out_as_menu(ui: &mut Ui) {
    ui.set_min_width(MENU_WIDTH);
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().button_padding.y = 0.0;
    ui.spacing_mut().interact_size.y = MENU_ROW;
}

/// A number that may be huge: its exact digits show on hover, and a click copies them.
pub fn figure(ui: &mut Ui, value: &BigUint) {
    let response = ui.add(Label::new(RichText::new(brief(value)).strong()).sense(Sense::CLICK));
    let response = response.on_hover_ui(|ui| {
        ui.label(grouped(value));
        ui.weak("Click to copy");
    });
    if response.clicked() {
        ui.ctx().copy_text(value.to_string());
    }
}

/// A small button that has only an icon. `label` is its tip, and its name for a screen reader.
pub fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> egui::Response {
    let response = ui.add(egui::Button::new(icon).frame_when_inactive(false));
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    response.on_hover_text(label)
}

/// Selects the whole text of a field, so that what is typed next replaces it.
pub fn select_all(context: &Context, field: Id) {
    if let Some(mut state) = TextEdit::load_state(context, field) {
        // egui brings a cursor that is past the end of the text back to the end.
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(usize::MAX))));
        state.store(context, field);
    }
}

pub fn texture(context: &Context, picture: &image::RgbaImage) -> TextureHandle {
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    context.load_texture(
        "picture",
        ColorImage::from_rgba_premultiplied(size, picture),
        TextureOptions::LINEAR,
    )
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .map(|first| format!("{}{}", first.to_uppercase(), characters.as_str()))
        .unwrap_or_default()
}

/// An error's text as a sentence.
pub fn sentence(text: &str) -> String {
    let text = capitalised(text.trim_end_matches('.'));
    if text.is_empty() { text } else { text + "." }
}

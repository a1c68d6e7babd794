//! The cells that are drawn over a tab's pattern: a selected shape, copies found, a preview and the ghost.

use egui::Color32;
use lightcone_core::editor::{Clip, PasteMode};
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{Colour, Overlay, Palette, colour_of_state};
use lightcone_core::rule::{ENVELOPE, WALL};
use lightcone_core::tree::Plane;

use super::tab::Tab;
use crate::model::annotations::SolvedGhost;
use crate::model::look;

/// The opacity of an overlay that hides what is under it. All the opacities here are out of 255.
const OPAQUE: u8 = 255;
/// The opacity of a selected shape.
const SHAPE_OPACITY: u8 = 70;
/// The opacity of a preview's envelope.
const ENVELOPE_OPACITY: u8 = 44;
/// The opacity of the new objects that a preview says would be left.
const LEFT_OPACITY: u8 = 170;
/// The opacity of the ghost, where it is drawn in one colour.
const GHOST_OPACITY: u8 = 170;
/// The opacity of the ghost, where it is drawn in the colours of its states.
const STATE_OPACITY: u8 = 215;
const UNSEEN: Colour = [0; 4];

fn with_opacity(colour: Color32, opacity: u8) -> Colour {
    [colour.r(), colour.g(), colour.b(), opacity]
}

pub fn of(tab: &Tab, palette: &Palette, mode: PasteMode) -> Vec<Overlay> {
    let Tab { snapshot, pointer, annotations, view, .. } = tab;
    let is_light = look::luminance(look::colour32(palette.background)) > 0.5;
    let amber = if is_light { look::DEEP_AMBER } else { look::AMBER };
    let flat = |plane: &Plane, colour, opacity| Overlay::flat(plane.clone(), with_opacity(colour, opacity));
    let mut overlays = Vec::new();
    overlays.extend(snapshot.selected_shape.as_ref().map(|shape| flat(shape, look::GREEN, SHAPE_OPACITY)));
    overlays
        .extend(annotations.finding.as_ref().map(|finding| flat(&finding.found.cells, look::PINK, OPAQUE)));
    if let Some(SolvedGhost { chosen, removed }) = &annotations.solved_ghost {
        overlays.push(flat(removed, look::RED, STATE_OPACITY));
        overlays.push(flat(chosen, amber, STATE_OPACITY));
    }
    let preview = pointer.lookahead.preview().and_then(|preview| preview.as_ref().ok());
    if let Some(preview) = preview {
        overlays.push(flat(&preview.envelope, amber, ENVELOPE_OPACITY));
        overlays.push(flat(&preview.left, look::BLUE, LEFT_OPACITY));
    }
    let outlet = pointer.lookahead.outlet_of(&snapshot.pattern);
    overlays.extend(outlet.map(|outlet| flat(&outlet.herschel, amber, LEFT_OPACITY)));
    let reflectors = pointer.lookahead.route().and_then(|route| route.as_ref().ok()?.clip.as_ref());
    overlays.extend(reflectors.map(|clip| flat(&clip.pattern.plane, amber, GHOST_OPACITY)));
    let ghost = pointer.placed(snapshot, view);
    if let Some(ghost) = &ghost {
        overlays.extend(of_ghost(
            ghost,
            &snapshot.pattern,
            mode,
            with_opacity(amber, GHOST_OPACITY),
            palette,
        ));
    }
    overlays.extend(preview.map(|preview| flat(&preview.destroyed, look::RED, OPAQUE)));
    let piece = ghost.as_ref().map(|ghost| &ghost.region.rect).or(snapshot.selection.as_ref());
    if let (Some(cells), Some(piece)) = (&annotations.not_wound_back, piece) {
        overlays.push(flat(&cells.moved(&piece.first()), look::RED, OPAQUE));
    }
    overlays
}

/// Returns the overlays for the ghost. Its cells have the colours of the states that they will have, or are all `plain`
/// under a two-state rule and from far out.
fn of_ghost(
    ghost: &Clip,
    under: &Pattern,
    mode: PasteMode,
    plain: Colour,
    palette: &Palette,
) -> Vec<Overlay> {
    let rule = &under.rule;
    let colour_of = |state: u8, opacity| match state {
        0 => UNSEEN,
        _ if rule.states() == 2 => plain,
        _ => with_opacity(look::colour32(colour_of_state(rule.look(), state, palette)), opacity),
    };
    let own_states = |is_shown: &dyn Fn(u8) -> bool, colour| {
        let once_placed =
            ghost.pattern.rule.all_states().map(|state| ghost.pattern.rule.convert(state, rule));
        let by_state =
            once_placed.map(|state| if is_shown(state) { colour_of(state, STATE_OPACITY) } else { UNSEEN });
        Overlay { plane: ghost.pattern.plane.clone(), colour, by_state: by_state.collect() }
    };
    if !(mode == PasteMode::Or && rule.has_marks() && ghost.pattern.rule.has_marks()) {
        return vec![own_states(&|_| true, plain)];
    }
    // The ghost's dead marks will go round the cells that are there, so those are drawn again over them.
    let is_dead_mark = |state: u8| state != WALL && !rule.is_alive(state);
    let spared =
        rule.all_states().map(|state| if state == ENVELOPE { UNSEEN } else { colour_of(state, OPAQUE) });
    vec![
        own_states(&is_dead_mark, UNSEEN),
        Overlay { plane: under.plane.clone(), colour: UNSEEN, by_state: spared.collect() },
        own_states(&|state| !is_dead_mark(state), plain),
    ]
}

//! The layout, and messages that must neither hide the pattern nor outstay it.

use lightcone_core::control::Control;
use lightcone_core::count::brief_size;
use lightcone_core::editor::random_fill;
use lightcone_core::geom::{Point, Rect};
use lightcone_documents::document::Output;

use super::rig::{GLIDER, Rig};
use crate::dialogs::file_chooser::Suggestion;
use crate::model::look;
use crate::model::purpose::Purpose;

/// The worker hears of an open panel only when it has nothing else to do.
fn open_plots(rig: &mut Rig) {
    rig.keys("F7");
    rig.simulation.work_once();
}

fn assert_tidy(rig: &Rig, case: &str) {
    let window = rig.app().context.content_rect();
    let mut texts = rig.painted_texts();
    texts.retain(|(_, place, clip)| place.is_positive() && place.intersects(*clip));
    for (i, (text, place, clip)) in texts.iter().enumerate() {
        let across = clip.intersect(window).x_range().expand(1.0);
        assert!(across.contains(place.left()) && across.contains(place.right()), "{case}: {text} is clipped");
        let has_glyphs = rig
            .app()
            .context
            .fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::default(), &text.replace('\n', "")));
        assert!(has_glyphs, "{case}: {text} has a character that the fonts lack");
        for (other, other_place, other_clip) in &texts[..i] {
            let common = place.intersect(*clip).intersect(other_place.intersect(*other_clip));
            assert!(!common.shrink(0.5).is_positive(), "{case}: {text} overprints {other}");
        }
    }
}

#[test]
fn with_every_panel_open_nothing_is_clipped_or_overprinted() {
    for (width, height, scale) in
        [(800.0, 600.0, 1.0), (1200.0, 700.0, 1.0), (1280.0, 800.0, 1.0), (800.0, 600.0, 2.0)]
    {
        let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", GLIDER)]);
        rig.resize(width, height, scale);
        open_plots(&mut rig);
        rig.keys("Space Space");
        rig.answer("G", "1e17");
        rig.keys("C F3 Esc I F8 F6");
        rig.keys("F9");
        for label in ["Search", "Recipe", "Engine", "HashLife", "Info", "Population"] {
            let case = format!("{width} by {height}, before {label}");
            assert_tidy(&rig, &case);
            assert!(rig.front().view.rect.width() >= 500.0, "{case}");
            assert_eq!(rig.place_of("Clear").top(), rig.place_of("Open").top(), "{case}");
            rig.click(label);
        }
    }
}

#[test]
fn no_message_job_or_paste_changes_the_canvas_or_the_view() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", GLIDER)]);
    rig.resize(800.0, 600.0, 1.0);
    let look = |rig: &Rig| (rig.front().view.rect, rig.front().view.camera.clone());
    let before = look(&rig);
    for (keys, card) in [
        ("F6", "c/4 diagonal"),
        ("Ctrl+S", "Saved"),
        ("Ctrl+A Ctrl+C Alt+H", "Drawing"),
        ("Ctrl+V", "Click to place"),
    ] {
        rig.keys(keys);
        assert!(rig.shows(card) && look(&rig) == before, "{keys}");
    }
    assert_tidy(&rig, "with cards");
    assert!(before.0.height() >= 450.0 && before.0.width() == 800.0, "{:?}", before.0);
}

#[test]
fn all_text_has_a_contrast_of_four_and_a_half_to_one_in_both_themes() {
    let mut faint = std::collections::BTreeSet::new();
    for is_light in [false, true] {
        let mut rig = Rig::with_files(&[]);
        if is_light {
            rig.answer("Ctrl+P", "light theme");
        }
        let mut check = |rig: &Rig| {
            let texts = rig.text_colours();
            assert!(texts.len() > 20);
            for (text, colour, ground) in texts {
                let [a, b] = [colour, ground].map(|colour| look::luminance(colour) + 0.05);
                if a.max(b) / a.min(b) < 4.5 {
                    faint.insert(format!("{text}: {colour:?} on {ground:?}"));
                }
            }
        };
        check(&rig);
        open_plots(&mut rig);
        let sequences = [
            "Ctrl+T",
            "Ctrl+Tab Tab Tab F3 F8",
            "I [ [ [ [ [ [",
            "F Ctrl+A Ctrl+C Alt+H F6 Ctrl+V",
            "Esc Ctrl+Z F9",
            "Ctrl+P",
            "Escape F1",
            "Escape Ctrl+E",
            "Escape Ctrl+,",
            "Escape R",
        ];
        for keys in sequences {
            rig.keys(keys);
            check(&rig);
        }
        rig.send([egui::Event::Text("nonsense".into())]);
        check(&rig);
        rig.keys("Escape");
        rig.click("Edit");
        check(&rig);
    }
    assert!(faint.is_empty(), "{faint:#?}");
}

#[test]
fn a_notice_goes_with_what_it_describes() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", GLIDER)]);
    for keys in ["Ctrl+A X", "Ctrl+Tab", "Ctrl+N"] {
        rig.keys("Ctrl+S");
        assert!(rig.shows("Saved"), "{keys}");
        rig.keys(keys);
        assert!(!rig.shows("Saved"), "{keys}");
    }
}

#[test]
fn empty_plots_have_no_axes_and_the_engines_show_only_when_asked_for() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    open_plots(&mut rig);
    assert!(rig.shows("Run the pattern to see its plot"));
    rig.keys("Space Space");
    assert!(!rig.shows("Run the pattern") && !rig.shows("Memo hits"));
    rig.click("Engine");
    assert!(rig.shows("Memo hits"));
}

#[test]
fn an_open_menu_follows_the_pointer_along_the_bar() {
    let mut rig = Rig::with_files(&[]);
    rig.resize(800.0, 600.0, 1.0);
    rig.click("File");
    for (title, last_item) in
        [("Edit", "Keep as a stamp"), ("View", "Full screen"), ("Help", "Find a command")]
    {
        rig.hover(rig.place_of(title).center());
        rig.settle();
        assert!(rig.place_of(last_item).bottom() < 600.0 && !rig.shows("Quit"), "{title}");
    }
}

#[test]
fn the_memory_figure_moves_without_word_from_the_worker() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    let store = rig.front().snapshot.pattern.plane.store().clone();
    let before = brief_size(store.bytes());
    let area = Rect::new(Point::default(), 6000u16, 6000u16);
    let _soup = store.build(&Control::new(), |builder| random_fill(builder, &area, 0.5, 1)).unwrap();
    rig.frame();
    assert!(rig.paints(&brief_size(store.bytes())) && !rig.paints(&before));
}

#[test]
fn a_suggested_name_has_all_the_words_of_the_patterns() {
    let rig = Rig::with_files(&[]);
    let mut snapshot = rig.front().snapshot.clone();
    for (name, file) in [("Gun, Snark and eater", "Gun-Snark-and-eater.rle"), ("??", "pattern.rle")] {
        snapshot.name = name.into();
        assert_eq!(
            Suggestion::new(&Purpose::Write(Output::Pattern), &snapshot, &rig.app().settings).name,
            file
        );
    }
}

#[test]
fn saving_never_starts_in_gollys_folder() {
    let rig = Rig::with_files(&[("a.rle", GLIDER)]);
    let mut snapshot = rig.front().snapshot.clone();
    snapshot.path = Some("/usr/share/golly/gun.rle".into());
    assert_eq!(
        Suggestion::new(&Purpose::Write(Output::Pattern), &snapshot, &rig.app().settings).folder,
        rig.path("")
    );
}

#[test]
fn the_status_line_raises_its_powers() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.answer("G", "1e16");
    assert!(rig.paints("1.00 × 10¹⁶"));
}

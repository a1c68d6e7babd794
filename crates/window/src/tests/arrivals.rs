//! Pictures, links and texts of many patterns, from the file or the clipboard to the canvas.

use std::time::{Duration, Instant};

use lightcone_documents::document::Source;

use super::rig::Rig;
use crate::model::action::WindowAction;
use crate::tabs::row::Placement;

/// Waits until all that was opened has been looked through, and for what that leads to.
fn finish_arriving(rig: &mut Rig) {
    let began = Instant::now();
    while rig.app().dialogs.is_expecting() {
        assert!(began.elapsed() < Duration::from_secs(60), "nothing arrived");
        std::thread::sleep(Duration::from_millis(5));
        rig.frame();
    }
    rig.finish_jobs();
}

#[test]
fn a_drawing_opens_at_once_and_a_photograph_through_a_preview() {
    let mut rig = Rig::with_files(&[("line.pbm", "P1\n2 3\n1 0\n1 0\n1 0")]);
    finish_arriving(&mut rig);
    assert_eq!((rig.tab_names(), rig.cells()), (vec!["line.pbm".into()], naive::picture("O O O")));

    let path = rig.path("photo.pgm");
    std::fs::write(&path, "P2 3 2 255 10 200 220 210 30 230").unwrap();
    rig.app_mut().open(Source::File(path), Placement::Current);
    finish_arriving(&mut rig);
    assert!(rig.shows("Preview") && rig.shows("3 by 2 cells"));
    rig.choose("What is light, Open");
    assert_eq!(rig.cells(), naive::picture(".OO O.O"));

    let path = rig.path("cut.pbm");
    std::fs::write(&path, "P1\n2 3\n1").unwrap();
    rig.app_mut().open(Source::File(path), Placement::Current);
    finish_arriving(&mut rig);
    assert!(rig.shows("Could not open cut.pbm"));
}

#[test]
fn a_pasted_picture_or_layered_apgcode_becomes_the_ghost() {
    let mut rig = Rig::with_files(&[("wars.rle", "x = 1, y = 1, rule = 345/2/4\nA!")]);
    let ghost = |rig: &Rig| {
        naive::states::of(&rig.front().snapshot.ghost.as_ref().unwrap().pattern.plane)
            .into_values()
            .collect::<Vec<_>>()
    };
    rig.app_mut().perform(WindowAction::Paste.into());
    let wanted_for = rig.app().use_for_a_picture().unwrap();
    rig.app_mut().take_clipboard_picture(wanted_for, [3, 1], [0, 0, 0, 255].repeat(3));
    finish_arriving(&mut rig);
    assert_eq!(ghost(&rig), [1; 3]);

    rig.clipboard = Some("xq1_11_66_22".into());
    rig.keys("Ctrl+V");
    assert_eq!(ghost(&rig), [1, 2, 3, 1, 2, 3]);
}

#[test]
fn a_text_of_many_patterns_is_listed() {
    let text = "x = 2, y = 2\n2o$2o!\n#N Blinker\nx = 3, y = 1\n3o!\nx = 1, y = 1\no!";
    let mut rig = Rig::with_files(&[("three.rle", text)]);
    finish_arriving(&mut rig);
    assert!(rig.shows("three.rle has 3 patterns"));
    rig.choose("Blinker");
    assert_eq!(
        (rig.tab_names(), rig.cells()),
        (vec!["three.rle".into(), "Blinker".into()], naive::picture("OOO"))
    );

    rig.clipboard = Some(text.into());
    rig.keys("Ctrl+Shift+O");
    finish_arriving(&mut rig);
    rig.choose("Open all");
    assert_eq!(rig.tab_names(), ["three.rle", "Clipboard", "Blinker", "Pattern 3"]);
}

#[test]
fn about_has_the_notices_of_the_fonts_and_of_lua() {
    let mut rig = Rig::with_files(&[]);
    rig.choose("Help, About");
    assert!(rig.shows("built from these fonts and libraries"));
    let notices = include_str!("../dialogs/notices.txt");
    for holder in
        ["Lua.org, PUC-Rio", "SIL OPEN FONT LICENSE", "UBUNTU FONT LICENCE", "Phosphor Icons", "winit"]
    {
        assert!(notices.contains(holder), "{holder}");
    }
}

//! The real window, under X11 and Wayland. These need Xvfb, openbox, Weston, xdotool, xclip, wl-clipboard,
//! ImageMagick, D-Bus, pyatspi and Golly's `bgolly`: `cargo test --test window -- --ignored --test-threads 1`.

#![cfg(target_os = "linux")]

mod desktop;

use desktop::{Desktop, until};
use lightcone::{BigInt, BigUint, Control, Options, Universe};

const GLIDER: &str = "bo$2bo$3o!";

fn started(text: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.start(text);
    desktop
}

#[test]
#[ignore = "needs Xvfb"]
fn a_drawn_glider_flies_and_is_saved() {
    let mut desktop = started("o!");
    let (x, y) = desktop.middle_of_cells();
    desktop.keys("ctrl+w");
    desktop.wait_for_title("Untitled");
    for stroke in [&[(1, 0)][..], &[(2, 1)], &[(0, 2), (2, 2)]] {
        desktop.drag(&stroke.iter().map(|(i, j)| (x + 16 * i, y + 16 * j)).collect::<Vec<_>>());
    }
    desktop.keys("Return");
    // Quitting asks first, Save finds no dialog of the desktop's, and a name typed in our own browser ends it.
    desktop.keys("ctrl+q");
    desktop.enter("Return", "glider");
    assert!(desktop.wait_for_exit());
    let report = desktop.output(env!("CARGO_BIN_EXE_lightcone"), "run glider.rle").unwrap();
    assert!(report.contains("population 5,") && !report.starts_with("generation 0,"), "{report}");
    let drawing = desktop.output(env!("CARGO_BIN_EXE_lightcone"), "run glider-generation-0.rle").unwrap();
    assert!(drawing.starts_with("generation 0, population 5,"), "{drawing}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_client_of_the_accessibility_bus_lists_the_toolbars_buttons() {
    let mut desktop = Desktop::new();
    let _bus = desktop.start_accessibility_bus();
    desktop.start(GLIDER);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/window/list_buttons.py");
    // Debian's own Python has the bindings, whichever comes first on the path.
    let names =
        until("the buttons", || desktop.output("/usr/bin/python3", script).filter(|names| !names.is_empty()));
    for button in ["Library", "Open", "Save", "Reset", "Play", "Step", "Hyperspeed", "Draw", "Erase", "Clear"]
    {
        assert!(names.lines().any(|name| name == button), "{button} is not among {names}");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stroke_there_and_back_leaves_41_cells_and_one_undo_removes_them() {
    let desktop = started("o!");
    let (x, y) = desktop.middle_of_cells();
    desktop.drag(&[(x - 320, y + 32), (x + 320, y + 32), (x - 320, y + 32)]);
    assert_eq!(desktop.saved().population(), 42u8.into());
    desktop.keys("ctrl+z");
    assert_eq!(desktop.saved().population(), 1u8.into());
}

#[test]
#[ignore = "needs Xvfb"]
fn clicks_land_on_the_cell_under_the_pointer_far_away_on_a_scaled_display() {
    let (mut desktop, far) = (Desktop::new(), BigInt::from(1u64 << 60));
    desktop.scale = "1.5";
    desktop.start(&format!("#CXRLE Pos={far},-5\no!"));
    let (x, y) = desktop.middle_of_cells();
    desktop.xdotool(&format!(
        "mousemove --window WINDOW {} {} click --repeat 9 5 click --repeat 6 4",
        x + 130,
        y - 70
    ));
    desktop.keys("8");
    let (x, y) = desktop.middle_of_cells();
    desktop.drag(&[(x + 8 * 20, y - 8 * 3)]);
    desktop.xdotool("click --repeat 3 4");
    desktop.settle();
    // The same place, after a zoom about it, is the same cell: this erases it, and the next draws it again.
    desktop.drag(&[(x + 8 * 20, y - 8 * 3)]);
    assert_eq!(desktop.saved().population(), 1u8.into());
    desktop.drag(&[(x + 8 * 20, y - 8 * 3)]);
    assert!(desktop.saved().is_alive(far + 20, -8));
}

#[test]
#[ignore = "needs Xvfb"]
fn hyperspeed_passes_a_billion_and_time_travels_back() {
    let desktop = started(include_str!("../../patterns/gosper-glider-gun.rle"));
    until("a billion generations", || {
        desktop.xdotool("key h sleep 3 key Escape");
        (*desktop.saved().generation() > BigUint::from(1_000_000_000u32)).then_some(())
    });
    desktop.enter("g", "1e18");
    desktop.keys("b");
    let mut fresh =
        Universe::open("patterns/gosper-glider-gun.rle", &Options::default(), &Control::new()).unwrap();
    fresh.advance(10u64.pow(18) - 1, &Control::new()).unwrap();
    let saved = desktop.saved();
    assert_eq!(
        (saved.generation(), saved.population(), saved.bounds()),
        (fresh.generation(), fresh.population(), fresh.bounds())
    );
    desktop.drag(&[(900, 742), (700, 742), (500, 742)]);
    assert!((1000u32.into()..10u64.pow(12).into()).contains(desktop.saved().generation()));
    desktop.keys("ctrl+r");
    assert_eq!(desktop.saved().population(), 36u8.into());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_followed_glider_stays_in_the_centre() {
    let desktop = started(GLIDER);
    desktop.keys("F6");
    desktop.keys("shift+t Escape");
    let before = desktop.middle_of_cells();
    desktop.enter("g", "1e18");
    assert_eq!(desktop.middle_of_cells(), before);
    assert_eq!(*desktop.saved().generation(), 10u64.pow(18).into());
}

#[test]
#[ignore = "needs Xvfb"]
fn patterns_travel_both_ways_through_the_system_clipboard() {
    let desktop = started(GLIDER);
    let (x, y) = desktop.middle_of_cells();
    desktop.set_clipboard("[code]x = 3, y = 1, rule = B3/S23\n3o![/code]");
    desktop.keys("ctrl+v");
    desktop.keys("greater");
    desktop.drag(&[(x - 16 * 5, y)]);
    desktop.keys("ctrl+a ctrl+c");
    let text = until("the copy", || {
        desktop.output("xclip", "-selection clipboard -o").filter(|text| text.starts_with('x'))
    });
    assert_eq!(text, "x = 7, y = 3, rule = B3/S23\no4bo$o5bo$o3b3o!");
    std::fs::write(desktop.file("copied.rle"), text).unwrap();
    assert!(desktop.output("bgolly", "-m 0 copied.rle").unwrap().ends_with("0: 8"));

    desktop.set_clipboard("xq4_6frc");
    desktop.keys("ctrl+shift+o");
    desktop.wait_for_title("Clipboard");
    assert_eq!(desktop.saved().population(), 12u8.into());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_gun_is_fed_through_two_snarks_into_an_eater_at_the_first_try() {
    const SNARK: &str = include_str!("../../patterns/snark.rle");
    const EATER: &str = include_str!("../../patterns/eater.rle");
    let desktop = started(include_str!("../../patterns/simkin-glider-gun.rle"));
    desktop.keys("alt+h");
    desktop.keys("4");
    // Each place is only near its lane, and no part is turned by hand.
    for (part, (x, y), is_flipped) in
        [(SNARK, (480, 240), true), (SNARK, (320, 380), true), (EATER, (440, 540), false)]
    {
        desktop.set_clipboard(part);
        desktop.keys("ctrl+v");
        if is_flipped {
            desktop.keys("x");
        }
        desktop.xdotool(&format!("mousemove --window WINDOW {x} {y}"));
        desktop.settle();
        desktop.drag(&[(x, y)]);
    }
    let mut circuit = desktop.saved();
    assert_eq!(circuit.rule().to_string(), "LifeHistory");
    assert_eq!(circuit.population(), (36u8 + 52 + 52 + 7).into());
    let mut after = |generations: u32| {
        circuit.advance(generations, &Control::new()).unwrap();
        circuit.population()
    };
    // The population counts the envelope, of which the last lane has about 200 cells.
    let population = after(1200);
    assert!(population > 1000u16.into(), "{population}");
    assert_eq!(after(120_000), population, "something escapes");
}

#[test]
#[ignore = "needs Xvfb"]
fn saving_over_an_earlier_generation_asks_first() {
    let desktop = started(GLIDER);
    let text = || std::fs::read_to_string(desktop.file("start.rle")).unwrap();
    desktop.keys("space");
    desktop.keys("ctrl+s");
    desktop.keys("Escape");
    assert_eq!(text(), GLIDER);
    desktop.keys("ctrl+s");
    desktop.keys("ctrl+Return");
    until("the first save", || text().contains("Gen=1").then_some(()));
    desktop.keys("space ctrl+s");
    until("the second save", || text().contains("Gen=2").then_some(()));
}

#[test]
#[ignore = "needs Xvfb"]
fn an_edit_comes_back_after_a_kill() {
    let mut desktop = started(GLIDER);
    desktop.drag(&[(100, 200), (100 + 16 * 9, 200)]);
    desktop.wait_for_recovery_files(1);
    desktop.start("o!");
    desktop.settle();
    desktop.keys("Return");
    desktop.wait_for_title("*start.rle");
    assert_eq!(desktop.saved().population(), 15u8.into());
    until("the backup to go", || {
        (desktop.file("lightcone/recovery").read_dir().unwrap().count() == 0).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn cells_copied_between_tabs_are_undone_in_each_and_recovered_in_both() {
    let mut desktop = started("x = 5, y = 1, rule = B3/S23\n3obo!");
    std::fs::write(desktop.file("other.rle"), "x = 1, y = 1, rule = B36/S23\no!").unwrap();
    let (x, y) = desktop.middle_of_cells();
    // Each tab gets two edits, of which the second is undone. Here they add one cell, and then two.
    desktop.keys("8");
    desktop.drag(&[(x, y + 80)]);
    desktop.drag(&[(x, y + 160), (x + 8, y + 160)]);
    desktop.xdotool("keydown shift");
    desktop.drag(&[(x - 40, y - 16), (x, y + 16)]);
    desktop.xdotool("keyup shift");
    desktop.keys("ctrl+c");

    desktop.enter("ctrl+l", "other.rle");
    desktop.wait_for_title("other.rle");
    for pasted_at in [(x, y - 100), (x, y + 100)] {
        desktop.keys("ctrl+v");
        desktop.drag(&[pasted_at]);
    }
    desktop.keys("ctrl+z");
    desktop.keys("ctrl+Tab");
    desktop.wait_for_title("*start.rle");
    desktop.keys("ctrl+z");
    // A recovery file follows an edit by two seconds.
    std::thread::sleep(std::time::Duration::from_secs(6));
    desktop.wait_for_recovery_files(2);

    desktop.start("o!");
    desktop.settle();
    desktop.keys("Return");
    desktop.wait_for_title("*");
    // Which of the two is in front depends on which was backed up first.
    let mut recovered = [(); 2].map(|()| {
        let saved = desktop.saved();
        desktop.keys("ctrl+Tab");
        (saved.rule().to_string(), saved.population())
    });
    recovered.sort();
    assert_eq!(recovered, [("B3/S23".into(), 5u8.into()), ("B36/S23".into(), 4u8.into())]);
}

#[test]
#[ignore = "needs Xvfb"]
fn it_survives_300_resizes_and_then_sleeps() {
    let desktop = started(GLIDER);
    let burst: Vec<String> = (0..300)
        .map(|i| format!("windowsize WINDOW {} {}", 650 + i * 37 % 900, 430 + i * 53 % 600))
        .collect();
    desktop.xdotool(&burst.join(" "));
    desktop.keys("f space");
    assert_eq!(*desktop.saved().generation(), 1u8.into());
    desktop.keys("Escape");
    desktop.middle_of_cells();
    // This is far longer than any fading that the last key began.
    std::thread::sleep(std::time::Duration::from_secs(4));
    let before = desktop.ticks();
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(desktop.ticks(), before);
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_graphics_driver_it_says_what_to_install() {
    let desktop = Desktop::new();
    let hidden =
        ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "__EGL_VENDOR_LIBRARY_FILENAMES"].map(|name| (name, "none"));
    let output = desktop.command(env!("CARGO_BIN_EXE_lightcone")).envs(hidden).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && message.contains("mesa-vulkan-drivers")
            && message.contains("lightcone run"),
        "{message}"
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn under_wayland_it_opens_draws_copies_plays_saves_and_quits() {
    let mut desktop = Desktop::new();
    desktop.start_on_wayland("2o$2o!");
    let (x, y) = desktop.middle_of_cells();
    // One cell, well away from the block.
    desktop.drag(&[(x + 200, y)]);
    desktop.xdotool("mousemove --window WINDOW 20 200");
    until("a drawn cell", || (desktop.middle_of_cells().0 > x + 50).then_some(()));
    desktop.keys("ctrl+a");
    desktop.keys("ctrl+c");
    let pasted = until("the copy", || {
        let pasted = desktop.wayland_command("wl-paste").output().expect("wl-clipboard is installed");
        pasted.status.success().then_some(pasted)
    });
    let copied = Universe::read(&pasted.stdout[..], &Options::default(), &Control::new()).unwrap();
    assert_eq!(copied.population(), 5u8.into());

    // wl-paste took the focus, which needs a moment to come back.
    desktop.xdotool("sleep 2 key ctrl+k sleep 1 key Return");
    until("the lone cell to die", || (desktop.middle_of_cells().0 < x + 50).then_some(()));
    desktop.keys("Return");
    desktop.enter("ctrl+shift+l", "saved.rle");
    until("the save", || desktop.file("saved.rle").exists().then_some(()));
    // The cell that was drawn at generation 0 is in no file yet, and Enter saves that too.
    desktop.keys("ctrl+q");
    desktop.keys("Return");
    assert!(desktop.wait_for_exit());
    let saved = Universe::open(desktop.file("saved.rle"), &Options::default(), &Control::new()).unwrap();
    assert_eq!(saved.population(), 4u8.into());
    assert!(*saved.generation() > BigUint::ZERO);
}

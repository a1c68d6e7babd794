//! Scripts in the window.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lightcone_core::options::Options;
use lightcone_documents::worker::Worker;

use super::rig::{GLIDER, Rig};
use crate::model::action::WindowAction;

/// Runs the script that has been started on a thread, as the real worker does, while `user` acts.
fn while_it_runs(rig: &mut Rig, user: impl FnOnce(&mut Rig)) {
    let options = Options::default().limited_to(1 << 20, 1);
    let (_spare_worker, spare) = Worker::new(&options, None, Arc::new(|| ())).unwrap();
    let mut simulation = std::mem::replace(&mut rig.simulation, spare);
    let thread = std::thread::spawn(move || {
        simulation.work_once();
        simulation
    });
    user(rig);
    wait_until(rig, |_| thread.is_finished());
    rig.simulation = thread.join().unwrap();
    rig.finish_jobs();
}

fn wait_until(rig: &mut Rig, holds: impl Fn(&Rig) -> bool) {
    let began = Instant::now();
    while !holds(rig) {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        rig.frame();
    }
    rig.settle();
}

fn start(rig: &mut Rig, name: &str, text: &str) {
    let opening = if name.ends_with(".lua") { "local g = golly()" } else { "import golly as g" };
    std::fs::write(rig.path(name), format!("{opening}\n{text}")).unwrap();
    rig.submit_path("F10", name);
}

fn run(rig: &mut Rig, text: &str) {
    start(rig, "a.lua", text);
    while_it_runs(rig, |_| ());
}

#[test]
fn one_undo_takes_back_all_that_a_script_did() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    let glider = rig.cells();
    run(
        &mut rig,
        "g.run(8); g.setcell(20, 20, 1); g.update(); g.new('Other'); g.setrule('B36/S23')
        for x = 1, 3 do g.setcell(x, 0, 1); g.update() end; g.run(1); g.show('Done')",
    );
    assert!(rig.shows("Done") && rig.tab_names() == ["*Other"] && rig.front().snapshot.path.is_none());
    let blinker = rig.cells();
    assert_eq!(blinker, [(2, -1), (2, 0), (2, 1)].into());
    rig.keys("Ctrl+Z");
    assert_eq!((rig.cells(), rig.tab_names()), (glider, vec!["a.rle".into()]));
    assert!(!rig.front().snapshot.can_undo && rig.front().snapshot.path.is_some());
    rig.keys("Ctrl+Y");
    assert_eq!((rig.cells(), rig.tab_names()), (blinker, vec!["*Other".into()]));
    rig.keys("Ctrl+R");
    assert_eq!(rig.cells(), naive::moved(&naive::picture("OOO"), 1, 0));
}

#[test]
fn a_script_that_only_looks_or_runs_leaves_nothing_unsaved() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    run(&mut rig, "g.setcell(0, 0, g.getcell(0, 0)); g.run(40); g.setstep(2); g.setpos('500', '-7')");
    assert_eq!((rig.tab_names(), rig.generation()), (vec!["a.rle".into()], 40u8.into()));
    assert_eq!(*rig.front().document.playback().step(), 100u8.into());
    assert!(rig.front().view.rect.contains(rig.point_of(500, -7)));
}

#[test]
fn layers_are_tabs_and_unsaved_work_outlives_its_layer() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", GLIDER)]);
    rig.click_cell(-3, -3);
    rig.finish_jobs();
    run(
        &mut rig,
        "g.addlayer(); g.setname('new'); g.update(); g.setlayer(2); g.dellayer(); g.setlayer(0); g.dellayer()",
    );
    assert_eq!(rig.tab_names(), ["new", "*a.rle"]);
    assert_eq!(rig.front().snapshot.name, "new");
}

#[test]
fn a_script_asks_and_then_takes_keys_and_clicks() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    start(
        &mut rig,
        "a.lua",
        "local heard = g.getstring('What first?', 'no') .. g.query('Sure?', '', 'Yes', 'Never'); g.getevent(); g.show('Ready')
        repeat local event = g.getevent(); heard = heard .. event until event:find('^key'); g.show(heard .. g.getxy())",
    );
    while_it_runs(&mut rig, |rig| {
        wait_until(rig, |rig| rig.shows("What first?"));
        rig.submit("this");
        wait_until(rig, |rig| rig.shows("Sure?"));
        rig.click("Never");
        wait_until(rig, |rig| rig.shows("Ready"));
        rig.click_cell(5, -2);
        rig.press("Shift+X");
    });
    assert!(rig.shows("thisNeverclick 5 -2 left nonemup leftkey x shift5 -2"));
    assert_eq!(rig.tab_names(), ["a.rle"]);
}

#[test]
fn esc_stops_any_loop_and_the_user_can_only_look_meanwhile() {
    for (name, endless) in [
        ("a.lua", "while true do end"),
        ("a.lua", "while true do pcall(function() while true do end end) end"),
        ("a.lua", "while true do coroutine.resume(coroutine.create(function() while true do end end)) end"),
        ("a.lua", "while true do g.continue(select(2, pcall(g.sleep, 1000000))) end"),
        ("a.py", "while True: pass"),
        ("a.py", "while True:\n try: g.getpop()\n except BaseException: pass"),
    ] {
        let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
        start(&mut rig, name, &format!("g.setcell(9, 9, 1)\ng.show('Looping')\n{endless}"));
        while_it_runs(&mut rig, |rig| {
            wait_until(rig, |rig| rig.shows("Looping"));
            rig.click_cell(-4, -4);
            rig.press("Ctrl+T");
            rig.press("Esc");
        });
        assert!(rig.shows("Stopped a."), "{endless}");
        assert_eq!((rig.cells().len(), rig.tab_names().len()), (6, 1));
    }
}

#[test]
fn a_script_runs_from_its_key_or_the_clipboard_and_never_by_being_opened_or_pasted() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    let text = "local g = golly(); g.setcell(tonumber(g.getpop()), -5, 1)";
    std::fs::create_dir(rig.path("scripts")).unwrap();
    std::fs::write(rig.path("scripts/more.lua"), text).unwrap();
    rig.clipboard = Some(text.into());
    rig.submit_path("Ctrl+L", "scripts/more.lua");
    rig.keys("Ctrl+Shift+O Ctrl+V");
    assert_eq!(rig.cells().len(), 5);

    rig.app_mut().perform(WindowAction::RunClipboard.into());
    rig.finish_jobs();
    assert_eq!(rig.cells().len(), 6);
    rig.app_mut().perform(WindowAction::ScriptKeys.into());
    rig.settle();
    rig.click("Add a key");
    rig.keys("J Enter J");
    assert_eq!(rig.cells().len(), 7);
    assert!(rig.restart().app().settings.script_keys.contains_key("J"));
}

#[test]
fn what_a_script_prints_and_its_traceback_show_in_the_window() {
    let mut rig = Rig::with_files(&[]);
    let text = "print('found', 3)\nlocal function deep() golly().setcell(0.5, 0, 1) end\ndeep()";
    rig.app_mut().run_script(lightcone_documents::script::Script::Text("a.lua".into(), text.into()));
    while_it_runs(&mut rig, |_| {});
    assert!(rig.shows("found 3") && rig.shows("a.lua:3: in main chunk"));
    assert!(rig.shows("a.lua:2: setcell: argument 1 must be a whole number"));
}

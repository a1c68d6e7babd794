//! Browsing, searching and adding to the library.

use egui::Event;

use super::rig::{GLIDER, Rig};

fn with_folder(files: &[String]) -> Rig {
    let mut rig = Rig::with_files(&[]);
    for name in files {
        let path = rig.path("shelf").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "#C not a gun\no!").unwrap();
    }
    let folder = rig.path("shelf");
    rig.app_mut().settings.folders.push(folder);
    rig.keys("F3");
    rig.wait_for(&format!("shelf  ({})", files.len()));
    rig
}

#[test]
fn folders_are_a_tree_that_the_arrow_keys_browse() {
    let mut rig = with_folder(&["a.rle", "ships/b.rle", "ships/slow/c.rle"].map(String::from));
    rig.click("shelf  (3)");
    assert!(rig.shows("ships  (2)") && rig.shows("a.rle") && !rig.shows("b.rle"));
    rig.keys("Down Right Down Right Down");
    assert_eq!(rig.tab_names(), ["c.rle"]);
    rig.keys("Down");
    assert_eq!(rig.tab_names(), ["b.rle"]);
    rig.keys("Left Left Down");
    assert_eq!(rig.tab_names(), ["a.rle"]);
    rig.keys("F5");
    rig.click_cell(0, 0);
    let place = rig.point_of(0, 0);
    rig.keys("Down");
    assert!(rig.point_of(0, 0).y < place.y);
}

#[test]
fn a_search_ranks_names_first_and_lays_out_only_what_shows() {
    let mut names: Vec<String> = (0..7000).map(|number| format!("{number}.rle")).collect();
    names.push("shotgun.rle".into());
    let mut rig = with_folder(&names);
    rig.send([Event::Text("gun".into())]);
    rig.settle();
    let tops = ["Gosper glider gun", "Simkin glider gun", "shotgun.rle", "Eater"]
        .map(|name| rig.place_of(name).top());
    assert!(tops.is_sorted() && rig.painted_texts().len() < 150, "{tops:?}");
    rig.keys("Down Down");
    assert_eq!(rig.tab_names(), ["Simkin glider gun"]);
    rig.keys("Esc Up");
    assert_eq!(rig.tab_names(), ["Simkin glider gun"]);
}

#[test]
fn its_key_closes_the_library_while_the_search_has_the_keyboard() {
    let mut rig = with_folder(&["a.rle".into()]);
    assert!(rig.app().is_in_text());
    rig.keys("F3");
    assert!(!rig.shows("shelf  (1)") && !rig.app().is_in_text());
}

#[test]
fn a_selection_is_kept_as_a_stamp_and_stamped_after_a_restart() {
    let mut rig = Rig::with_files(&[("a.rle", &format!("{}9$o!", GLIDER.trim_end_matches('!')))]);
    rig.keys("F4");
    rig.click_cell(1, 0);
    rig.answer("Ctrl+B", "my/ship");
    let mut rig = rig.restart();
    rig.keys("Ctrl+N F3");
    rig.wait_for("My stamps  (1)");
    rig.click("My stamps");
    rig.hover(rig.place_of("my-ship.rle").center());
    rig.click("Stamp");
    rig.finish_jobs();
    rig.click_cell(1, 1);
    rig.finish_jobs();
    assert_eq!(rig.cells(), naive::picture(naive::GLIDER));
}

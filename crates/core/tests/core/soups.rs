use std::collections::BTreeMap;

use lightcone_core::control::Control;
use lightcone_core::geom::{Cell, Orientation};
use lightcone_core::kernel::SLAB_GENERATIONS;
use lightcone_core::objects::{ListStepper, ObjectCache, symmetries_of};
use lightcone_core::rule::Rule;
use lightcone_core::soups::tiles::SoupTiles;
use lightcone_core::soups::*;
use naive::Cells;

use crate::census::census_of;
use crate::objects::{as_set, listed, read};

fn recipe(seed: u64) -> Recipe {
    Recipe { size: 16, percent: 50, symmetry: SoupSymmetry::default(), seed }
}

fn tally_of(rule: &str, seed: u64, soups: u64, threads: usize) -> Tally {
    let search = Search::new(&rule.parse().unwrap(), recipe(seed), Some(soups)).unwrap();
    search.run(threads, 64 << 20, &Control::new()).unwrap();
    search.tally()
}

fn finds(tally: &Tally) -> Vec<(String, u64, u64)> {
    tally.finds().iter().map(|find| (find.species.apgcode.to_string(), find.count, find.seed)).collect()
}

#[test]
fn lists_and_tiles_agree_with_the_naive_grid() {
    let mut random = fastrand::Rng::with_seed(1);
    let isas = naive::isas();
    for case in 0..60 {
        let rule = if case < 4 { Rule::default() } else { naive::random_rule(&mut random) };
        let Ok(stepper) = ListStepper::of(&rule) else { continue };
        let Some(&table) = stepper.table() else { continue };
        let soup = naive::moved(&naive::soup(&mut random, 20, 20), random.i64(-60..60), random.i64(-30..30));
        let mut tiles: Vec<SoupTiles> = isas.iter().map(|isa| SoupTiles::new(*isa, &table)).collect();
        tiles.iter_mut().for_each(|tiles| tiles.load(listed(&soup).into_iter()));
        let mut cells = soup;
        for _ in 0..if case < 4 { 150 } else { 6 } {
            assert_eq!(stepper.step(&listed(&cells)), listed(&naive::run(&cells, &rule, 0, 1)), "{rule}");
            cells = naive::run(&cells, &rule, 0, SLAB_GENERATIONS as u64);
            for tiles in &mut tiles {
                tiles.pass();
                assert_eq!(tiles.cells(), listed(&cells), "{rule}");
                assert_eq!(tiles.population(), cells.len() as u64);
            }
        }
    }
}

#[test]
fn ships_that_are_lifted_off_a_tiles_collide_as_on_the_naive_grid() {
    const LIGHTWEIGHT_SPACESHIP: &str = ".O..O O.... O...O OOOO.";
    const R_PENTOMINO: &str = ".OO OO. .O.";
    let rule = Rule::default();
    let table = *ListStepper::of(&rule).unwrap().table().unwrap();
    let turns = symmetries_of(&rule);
    let mut random = fastrand::Rng::with_seed(3);
    let mut tiles = SoupTiles::new(naive::isas()[0], &table);
    let mut wakings = 0;
    for case in 0..150 {
        let mut cells = Cells::new();
        let target = if case % 10 == 0 { R_PENTOMINO } else { "OO OO" };
        for picture in [naive::GLIDER, naive::GLIDER, LIGHTWEIGHT_SPACESHIP, target] {
            // Each is put where it would be 160 generations before it passes near the middle.
            let turn = turns[random.usize(..turns.len())];
            let now: Vec<Cell> =
                listed(&naive::picture(picture)).into_iter().map(|cell| turn.apply(cell)).collect();
            let now = as_set(now);
            let later = naive::run(&now, &rule, 0, 4);
            let shift = listed(&now).shift_to(&listed(&later)).unwrap_or_default();
            let [x, y] = [shift.x, shift.y].map(|shift| random.i64(-14..14) - 40 * shift);
            cells.extend(naive::moved(&now, x, y));
        }
        tiles.load(listed(&cells).into_iter());
        let mut was_asleep = false;
        for _ in 0..70 {
            let is_asleep = tiles.pass() == 0;
            wakings += usize::from(was_asleep && !is_asleep);
            was_asleep = is_asleep;
            cells = naive::run(&cells, &rule, 0, SLAB_GENERATIONS as u64);
            assert_eq!(tiles.cells(), listed(&cells), "case {case}");
            assert_eq!(tiles.population(), cells.len() as u64);
        }
    }
    // Only a ship that is put back can wake tiles that are all asleep.
    assert!(wakings > 10, "{wakings}");
}

#[test]
fn every_apgcode_reads_back_and_is_the_same_in_every_phase_and_orientation() {
    for (name, orientations) in [("B3/S23", 8), ("B3/S2-i34q", 8), ("B368/S245", 8), ("B2o/S2m34H", 12)] {
        let rule: Rule = name.parse().unwrap();
        let turns = symmetries_of(&rule);
        assert_eq!(turns.len(), orientations);
        let found = tally_of(name, 0, 150, 2).finds();
        assert!(found.len() > 5);
        for Find { species, .. } in found.into_iter().filter(|find| find.species.producer.is_none()) {
            let mut cells = read(&species.apgcode);
            for _ in 0..species.period.min(6) {
                for turn in &turns {
                    let turned = listed(&as_set(listed(&cells).into_iter().map(|cell| turn.apply(cell))));
                    let cluster = ObjectCache::new(&rule, 4096).unwrap().cluster(turned);
                    let codes: Vec<&str> = cluster.objects().map(|(species, _)| &*species.apgcode).collect();
                    assert_eq!(codes, [&*species.apgcode], "{name}");
                }
                cells = naive::run(&cells, &rule, 0, 1);
            }
        }
    }
}

#[test]
fn a_soup_never_changes() {
    let rows = |recipe: Recipe| {
        recipe.cells().map(|cell| format!("{},{}", cell.x, cell.y)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(rows(Recipe { size: 4, ..recipe(1) }), "-1,-2 1,-2 -1,-1 -2,0 -1,0 0,0 -1,1");
    assert_eq!(
        rows(Recipe { size: 6, percent: 30, symmetry: "C2_2".parse().unwrap(), seed: u64::MAX }),
        "-3,-2 -3,-1 0,-1 -3,0 2,0 -1,1 2,1 2,2"
    );
}

#[test]
fn a_soup_has_its_density_and_just_its_symmetry() {
    let orders = [1, 2, 2, 2, 4, 4, 2, 2, 2, 4, 4, 4, 4, 4, 8, 8];
    for (symmetry, order) in SoupSymmetry::ALL.into_iter().zip(orders) {
        assert_eq!(symmetry.to_string().to_lowercase().parse::<SoupSymmetry>().unwrap(), symmetry);
        let cells: Vec<Cell> = Recipe { size: 200, percent: 30, symmetry, seed: 5 }.cells().collect();
        assert!((11_000..13_000).contains(&cells.len()), "{symmetry}");
        let keeps = |turn: &&Orientation| {
            listed(&as_set(cells.clone()))
                .shift_to(&listed(&as_set(cells.iter().map(|cell| turn.apply(*cell)))))
                .is_some()
        };
        assert_eq!(symmetries_of(&Rule::default()).iter().filter(keeps).count(), order, "{symmetry}");
    }
}

#[test]
fn a_search_agrees_with_a_census_of_each_soup() {
    for (rule, soups) in [("B3/S23", 60), ("B36/S125", 60), ("R2,C2,S6-9,B7-8,NM", 10)] {
        let mut expected = BTreeMap::<String, u64>::new();
        for seed in 0..soups {
            for entry in census_of(&as_set(recipe(seed).cells()), &rule.parse().unwrap(), 1 << 16).entries {
                *expected.entry(entry.species.unwrap().apgcode.to_string()).or_default() +=
                    entry.copies.len() as u64;
            }
        }
        let found = finds(&tally_of(rule, 0, soups, 2));
        assert!(!found.is_empty());
        assert_eq!(
            found.into_iter().map(|(code, count, _)| (code, count)).collect::<BTreeMap<_, _>>(),
            expected
        );
    }
}

#[test]
fn a_tally_is_the_same_on_any_number_of_threads_and_ranges_add_up() {
    let whole = tally_of("B3/S23", 7, 600, 1);
    let mut halves = tally_of("B3/S23", 7, 250, 3);
    halves.append(tally_of("B3/S23", 257, 350, 8));
    assert_eq!(finds(&whole), finds(&halves));
    assert_eq!(whole.longest_lived, halves.longest_lived);
    let mut backwards = tally_of("B3/S23", 257, 350, 2);
    backwards.append(tally_of("B3/S23", 7, 250, 2));
    assert_eq!((finds(&whole), whole.longest_lived), (finds(&backwards), backwards.longest_lived));
}

#[test]
fn a_soup_that_explodes_is_skipped() {
    let tally = tally_of("B2/S", 0, 3, 1);
    assert_eq!([tally.soups, tally.exploded], [3, 3]);
    assert!(tally.finds().is_empty());
}

#[test]
fn a_search_that_is_saved_and_resumed_gives_the_tally_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rule) = (folder.path().join("tally.json"), Rule::default());
    let mut earlier = SavedTally::default();
    for soups in [30, 50] {
        let search = Search::after(earlier, &rule, recipe(7), Some(soups)).unwrap();
        search.run_with(2, 64 << 20, &Control::new(), || search.save(&path)).unwrap();
        earlier = SavedTally::open(&path, &rule, &recipe(0)).unwrap();
    }
    let unbroken = tally_of("B3/S23", 7, 80, 1);
    assert_eq!(
        (finds(&earlier.tally), &earlier.tally.longest_lived),
        (finds(&unbroken), &unbroken.longest_lived)
    );
    assert!(earlier.clone().add(earlier).unwrap_err().to_string().contains("counted twice"));
    assert!(SavedTally::open(&path, &"B36/S23".parse().unwrap(), &recipe(0)).is_err());
}

#[test]
fn a_version_1_tally_opens_whole() {
    let saved = SavedTally::open("tests/data/tally-v1.json".as_ref(), &Rule::default(), &recipe(0)).unwrap();
    assert_eq!((saved.next_seed(), finds(&saved.tally)), (Some(2), finds(&tally_of("B3/S23", 0, 2, 1))));
}

#[test]
fn catagolues_soups_are_those_of_its_links() {
    let link = Link::parse("https://catagolue.hatsya.com/hashsoup/D4_%2B1/k_abc123/b3s23");
    assert_eq!(
        link,
        Some(Link::Soup { id: "k_abc123".into(), symmetry: "D4_+1".into(), rule: Some("b3s23".into()) })
    );
    // The SHA-256 of "abc" starts with the bytes BA and 78, which are read from the right.
    let first_row: Vec<i64> =
        soup_with_id("abc", "C1").unwrap().iter().filter(|cell| cell.y == 0).map(|cell| cell.x).collect();
    assert_eq!(first_row, [3, 4, 5, 6, 9, 11, 12, 13, 15]);
    assert_eq!(soup_with_id("abc", "iC1").unwrap().len(), 4 * soup_with_id("abc", "1x256").unwrap().len());
}

#[test]
fn an_impossible_tally_is_refused() {
    use serde_json::json;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tally.json");
    let sound: serde_json::Value = serde_json::from_str(include_str!("../data/tally-v1.json")).unwrap();
    for (place, value, cause) in [
        ("/seeds/0/start", json!(5), "runs backwards"),
        ("/exploded", json!(3), "skipped more soups"),
        ("/unsettled_seeds", json!([1]), "lists more soups"),
        ("/objects/0/seed", json!(2), "outside its ranges"),
        ("/objects/1", sound["objects"][0].clone(), "twice"),
        ("/objects/0/count", json!(0), "impossible"),
        ("/objects/0/count", json!(1u64 << 40), "impossible"),
        ("/size", json!(0), "size and density"),
    ] {
        let mut tally = sound.clone();
        *tally.pointer_mut(place).unwrap() = value;
        std::fs::write(&path, tally.to_string()).unwrap();
        let error = SavedTally::open(&path, &Rule::default(), &recipe(0)).err().unwrap().to_string();
        assert!(error.contains(cause), "{place}: {error}");
    }
}

#[cfg(unix)]
#[test]
fn a_tally_is_locked_under_every_path_that_leads_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let [tally, link] = ["tally.json", "link.json"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("tally.json", &link).unwrap();
    let lock = lightcone_core::soups::lock_tally(&link).unwrap();
    assert!(lightcone_core::soups::lock_tally(&tally).unwrap_err().to_string().contains("another search"));
    drop(lock);
}

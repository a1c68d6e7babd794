use lightcone_core::control::Control;
use lightcone_core::geom::{Cell, Orientation};
use lightcone_core::objects::*;
use lightcone_core::options::Options;
use lightcone_core::universe::Universe;
use naive::Cells;
use naive::states::{Model, States};
use proptest::prelude::*;

pub fn listed(cells: &Cells) -> CellList {
    cells.iter().map(|&(x, y)| Cell::new(x, y)).collect()
}

pub fn as_set(cells: impl IntoIterator<Item = Cell>) -> Cells {
    cells.into_iter().map(|cell| (cell.x, cell.y)).collect()
}

pub fn read(text: &str) -> Cells {
    let options = Options::default().limited_to(8 << 20, 1);
    naive::cells(&Universe::read(text.as_bytes(), &options, &Control::new()).unwrap().file.pattern.plane)
}

#[test]
fn lists_agree_with_the_naive_grid_at_longer_ranges() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut checked = 0;
    for _ in 0..300 {
        let reach = random.i64(2..5);
        let model = Model::range(&mut random, reach);
        let rule = model.rule("");
        let Ok(stepper) = ListStepper::of(&rule) else { continue };
        let soup = naive::soup(&mut random, 9, 9);
        let states: States = soup.iter().map(|&cell| (cell, 1)).collect();
        assert_eq!(
            as_set(stepper.step(&listed(&soup))),
            model.step(&states, &rule, 0).into_keys().collect(),
            "{rule}"
        );
        checked += 1;
    }
    assert!(checked > 20);
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn groups_are_connected_and_apart(seed: u64, distance in 1..5i64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let cells: Cells = (0..60).map(|_| (random.i64(-20..20), random.i64(-20..20))).collect();
        let groups = listed(&cells).groups(distance);
        prop_assert_eq!(as_set(CellList::union(&groups)), cells.clone());
        for group in groups {
            let mut reached = as_set([group[0]]);
            for _ in 0..cells.len() {
                let is_near = |(x, y): &(i64, i64)| reached.iter().any(|(a, b)| (a - x).abs().max((b - y).abs()) <= distance);
                reached = cells.iter().copied().filter(is_near).collect();
            }
            prop_assert_eq!(reached, as_set(group));
        }
    }
}

#[test]
fn a_rule_that_is_not_symmetric_keeps_an_objects_orientation() {
    assert_eq!(symmetries_of(&"W110".parse().unwrap()), [Orientation::SAME]);
    assert_eq!(symmetries_of(&"W22".parse().unwrap()), [Orientation::SAME, Orientation::FLIP_X]);
}

#[test]
fn gaps_of_every_width_are_spelt_so_that_they_read_back() {
    for gap in 0..90 {
        let cells = CellList::from(vec![Cell::new(0, 0), Cell::new(gap + 1, 0), Cell::new(gap, 17)]);
        let code =
            Kind::StillLife { population: 3 }.code(std::slice::from_ref(&cells), 1, &[Orientation::SAME]);
        assert_eq!(listed(&read(&code)), cells, "{code}");
    }
}

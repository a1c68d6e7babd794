use std::collections::BTreeMap;

use fastrand::Rng;
use num_bigint::BigInt;
use proptest::prelude::*;

use super::*;
use crate::control::Control;
use crate::engine::Engine;
use crate::error::Error;
use crate::formats::Reader;
use crate::geom::{Point, Rect, pow2};
use crate::naive::{self, Cells};
use crate::rule::Rule;
use crate::state::State;
use crate::tree::{Store, Symmetry};

fn document(cells: &Cells, memory: usize) -> Document {
    Document::new(naive::state(cells, &Rule::default(), memory), Engine::new(1).unwrap())
}

fn apply(document: &mut Document, command: Command) {
    document.apply(&command, &Control::new()).unwrap();
}

fn draw(document: &mut Document, from: (i64, i64), to: (i64, i64), pen: Pen) {
    apply(
        document,
        Command::Draw { from: Point::new(from.0, from.1), to: Point::new(to.0, to.1), alive: true, pen },
    );
}

fn go_to(document: &mut Document, generation: u32) -> Cells {
    apply(document, Command::GoTo { generation: generation.into(), continues: false });
    naive::cells(&document.state().plane)
}

/// The same document, kept as plain sets: what each generation was edited to, and where we are.
#[derive(Clone)]
struct Model {
    edits: BTreeMap<u64, (Cells, Rule)>,
    generation: u64,
}

impl Model {
    fn now(&self) -> (Cells, Rule) {
        let (&since, (cells, rule)) = self.edits.range(..=self.generation).next_back().unwrap();
        (naive::run(cells, rule, since, self.generation - since), rule.clone())
    }

    fn edited(mut self, cells: Cells, rule: Rule) -> Self {
        self.edits.split_off(&self.generation);
        self.edits.insert(self.generation, (cells, rule));
        self
    }
}

/// Makes one random edit, and returns the cells that it should give.
fn random_edit(
    random: &mut Rng,
    document: &mut Document,
    offset: &Point,
    cells: &Cells,
    rule: &Rule,
) -> Cells {
    let [x, y, w, h] = [random.i64(-9..20), random.i64(-9..20), random.i64(1..40), random.i64(1..20)];
    let (dx, dy, at) = (random.i64(-40..40), random.i64(-40..40), |x, y| offset + &Point::new(x, y));
    let within = |x: i64, y: i64| {
        move |cell: &(i64, i64)| (x..x + w).contains(&cell.0) && (y..y + h).contains(&cell.1)
    };
    let (inside, outside): (Cells, Cells) = cells.iter().copied().partition(within(x, y));
    let mapped = |to: &dyn Fn(i64, i64) -> (i64, i64)| {
        &outside | &inside.iter().map(|cell| to(cell.0 - x, cell.1 - y)).collect()
    };
    apply(document, Command::Select(Some(Rect::new(at(x, y), w as u64, h as u64))));
    let (command, expected) = match random.u8(..10) {
        0 => (
            Command::Draw { from: at(x, y), to: at(x + w, y + w), alive: true, pen: Pen::Begin },
            cells | &(0..=w).map(|i| (x + i, y + i)).collect(),
        ),
        1 => (
            Command::Draw { from: at(x, y + h), to: at(x, y), alive: false, pen: Pen::Begin },
            cells - &(0..=h).map(|i| (x, y + i)).collect(),
        ),
        2 => (Command::Cut, outside.clone()),
        3 => (Command::ClearOutside, inside.clone()),
        4 => (
            Command::MoveSelection { by: Point::new(dx, dy), continues: false },
            mapped(&|i, j| (x + i + dx, y + j + dy)),
        ),
        5 => (Command::Transform(Symmetry::FlipX), mapped(&|i, j| (x + w - 1 - i, y + j))),
        6 => (
            Command::Transform(Symmetry::Clockwise),
            mapped(&|i, j| (x + (w - h) / 2 + h - 1 - j, y + (h - w) / 2 + i)),
        ),
        7 => (Command::AdvancePiece, &outside | &naive::run(&inside, rule, 0, 1)),
        _ => {
            apply(document, Command::Copy);
            document.hold(&document.clipboard.clone().unwrap(), &Control::new()).unwrap();
            let (mode, ghost) = (PasteMode::ALL[random.usize(..4)], naive::moved(&inside, dx, dy));
            let (under, rest): (Cells, Cells) = cells.iter().copied().partition(within(x + dx, y + dy));
            let pasted = [&under | &ghost, ghost.clone(), &under ^ &ghost, &under & &ghost];
            (
                Command::PlaceGhost { centre: at(x + dx + w / 2, y + dy + h / 2), mode },
                &rest | &pasted[mode as usize],
            )
        }
    };
    apply(document, command);
    expected
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn edits_runs_rewinds_and_undos_agree_with_plain_sets(seed: u64, far: bool, tiny: bool) {
        let mut random = Rng::with_seed(seed);
        let offset = if far { Point::new(pow2::<BigInt>(70), -3) } else { Point::default() };
        let cells = naive::soup(&mut random, 24, 16);
        let state = naive::state(&cells, &Rule::default(), if tiny { 160 << 10 } else { 64 << 20 });
        let mut document = Document::new(State { plane: state.plane.moved(&offset), ..state }, Engine::new(2).unwrap());
        let (mut models, mut cursor) = (vec![Model { edits: [(0, (cells, Rule::default()))].into(), generation: 0 }], 0usize);
        for _ in 0..60 {
            let model = models[cursor].clone();
            let (cells, rule) = model.now();
            let next = match random.u8(..12) {
                0..=4 => Some(model.edited(random_edit(&mut random, &mut document, &offset, &cells, &rule), rule)),
                5 => {
                    let other: Rule = if rule == Rule::default() { "B36/S23".parse().unwrap() } else { Rule::default() };
                    apply(&mut document, Command::SetRule(other.clone()));
                    Some(model.edited(cells, other))
                }
                6..=8 => {
                    let generation = (model.generation + random.u64(1..70)) % 70;
                    apply(&mut document, Command::GoTo { generation: generation.into(), continues: false });
                    Some(Model { generation, ..model })
                }
                9 | 10 => {
                    prop_assert!(tiny || document.history.can_undo() == (cursor > 0));
                    cursor -= usize::from(document.history.can_undo());
                    apply(&mut document, Command::Undo);
                    None
                }
                _ => {
                    apply(&mut document, Command::Redo);
                    cursor = (cursor + 1).min(models.len() - 1);
                    None
                }
            };
            if let Some(next) = next {
                cursor += 1;
                models.truncate(cursor);
                models.push(next);
            }
            let state = document.state();
            prop_assert_eq!(&state.generation, &models[cursor].generation.into());
            prop_assert_eq!((naive::cells(&state.plane.moved(&(&Point::default() - &offset))), state.rule.clone()), models[cursor].now());
        }
    }
}

#[test]
fn a_stroke_there_and_back_is_one_line_and_one_undo() {
    let mut document = document(&Cells::new(), 1 << 20);
    draw(&mut document, (0, 0), (0, 0), Pen::Begin);
    draw(&mut document, (0, 0), (40, 0), Pen::Extend);
    draw(&mut document, (40, 0), (0, 0), Pen::Extend);
    assert_eq!(document.state().plane.population(), 41u8.into());
    draw(&mut document, (0, 0), (0, 2), Pen::Replace);
    assert_eq!(naive::cells(&document.state().plane), naive::picture("O O O"));
    apply(&mut document, Command::Undo);
    assert!(document.state().plane.is_empty() && !document.history.can_undo());
}

#[test]
fn an_edit_belongs_to_its_generation() {
    let mut document = document(&Cells::new(), 1 << 20);
    go_to(&mut document, 50);
    draw(&mut document, (0, 0), (2, 0), Pen::Begin);
    assert_eq!([60, 40, 60].map(|generation| go_to(&mut document, generation).len()), [3, 0, 3]);
    assert!(matches!(
        document
            .apply(&Command::Reset, &Control::new())
            .and(document.apply(&Command::Back(1u8.into()), &Control::new())),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn a_moved_selection_leaves_behind_what_it_passes_over() {
    let mut document = document(&naive::picture("O..O"), 1 << 20);
    apply(&mut document, Command::Select(Some(Rect::new(Point::default(), 2u8, 1u8))));
    (0..6).for_each(|_| {
        apply(&mut document, Command::MoveSelection { by: Point::new(1, 0), continues: false })
    });
    assert_eq!(naive::cells(&document.state().plane), naive::picture("...O..O"));
}

#[test]
fn a_random_fill_has_its_density_and_its_limit() {
    let mut document = document(&Cells::new(), 8 << 20);
    apply(&mut document, Command::Select(Some(Rect::new(Point::new(-7, 3), 500u16, 200u16))));
    apply(&mut document, Command::RandomFill { density: 0.3, seed: 1 });
    assert!((29_000..31_000).contains(&u32::try_from(document.state().plane.population()).unwrap()));
    assert_eq!(document.state().plane.bounds(), document.history.now().selection);
    apply(&mut document, Command::Select(Some(Rect::new(Point::default(), 20_000u16, 20_000u16))));
    assert!(matches!(
        document.apply(&Command::RandomFill { density: 0.3, seed: 1 }, &Control::new()),
        Err(Error::Limit(_))
    ));
}

#[test]
fn a_long_run_is_one_undo_and_few_checkpoints() {
    let mut document = document(&naive::picture(naive::GLIDER), 8 << 20);
    (0..2000).for_each(|i| apply(&mut document, Command::Advance { count: 1u8.into(), continues: i > 0 }));
    let timeline = document.history.timeline();
    assert!(
        timeline.len() <= 66
            && timeline
                .windows(2)
                .all(|pair| &pair[1].state.generation - &pair[0].state.generation < 400u16.into())
    );
    apply(&mut document, Command::Undo);
    assert_eq!(document.state().generation, 0u8.into());
}

#[test]
fn under_a_full_store_the_timeline_starts_later_and_says_so() {
    let mut document = document(&Cells::new(), 256 << 10);
    let mut expected = Vec::new();
    for generation in 0..60 {
        go_to(&mut document, generation);
        apply(&mut document, Command::Select(Some(Rect::new(Point::default(), 256u16, 256u16))));
        apply(&mut document, Command::RandomFill { density: 0.4, seed: generation.into() });
        expected.push(naive::cells(&document.state().plane));
    }
    let first = u32::try_from(&document.history.timeline()[0].state.generation).unwrap();
    assert!(first > 0 && document.history.shortened);
    assert!((first..60).all(|generation| go_to(&mut document, generation) == expected[generation as usize]));
    let message = document
        .apply(&Command::GoTo { generation: 0u8.into(), continues: false }, &Control::new())
        .unwrap_err()
        .to_string();
    assert!(message.contains("memory cap"), "{message}");
}

fn restore(
    path: &std::path::Path,
) -> crate::error::Result<(recovery::Header, Document, Vec<crate::formats::Comment>)> {
    recovery::restore(
        path,
        Reader { store: &Store::new(4 << 20).unwrap(), rule: None, threads: 1, control: &Control::new() },
        Engine::new(1).unwrap(),
    )
}

#[test]
fn a_backup_brings_back_the_edits_and_the_present() {
    let mut original = document(&naive::picture(naive::GLIDER), 4 << 20);
    apply(&mut original, Command::SetRule("B36/S23:T50,40".parse().unwrap()));
    go_to(&mut original, 50);
    draw(&mut original, (-20, -15), (-18, -15), Pen::Begin);
    go_to(&mut original, 20);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work");
    recovery::Backup::of(&original, "work", None, [].into()).save(&path).unwrap();
    let (_, mut restored, _) = restore(&path).unwrap();
    assert_eq!(
        (&restored.state().generation, &restored.state().rule),
        (&20u8.into(), &original.state().rule)
    );
    for generation in [0, 49, 300] {
        assert_eq!(go_to(&mut restored, generation), go_to(&mut original, generation));
    }
    let bytes = std::fs::read(&path).unwrap();
    for length in (0..bytes.len()).step_by(7) {
        std::fs::write(&path, &bytes[..length]).unwrap();
        assert!(restore(&path).is_err());
    }
}

#[test]
fn a_version_1_recovery_file_opens() {
    let (header, document, comments) = restore("tests/data/recovery-v1.txt".as_ref()).unwrap();
    assert_eq!(
        (header.name.as_str(), comments[0].text.as_str(), &document.state().generation),
        ("glider.rle", "A note.", &4u8.into())
    );
    assert_eq!(naive::cells(&document.state().plane), naive::moved(&naive::picture(naive::GLIDER), 101, -49));
}

#[test]
fn a_command_that_can_never_fit_costs_no_history() {
    let mut document = document(&Cells::new(), 1 << 20);
    (0..20).for_each(|y| draw(&mut document, (0, y), (50, y), Pen::Begin));
    apply(&mut document, Command::Select(Some(Rect::new(Point::default(), 4000u16, 4000u16))));
    let outcome = document.apply(&Command::RandomFill { density: 0.5, seed: 1 }, &Control::new());
    assert!(matches!(outcome, Err(Error::OutOfMemory)) && document.history.losses == 0);
}

use std::collections::BTreeMap;

use fastrand::Rng;
use lightcone_core::control::Control;
use lightcone_core::editor::*;
use lightcone_core::engine::Engine;
use lightcone_core::error::Error;
use lightcone_core::geom::{Orientation, Point, Rect, pow2};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use naive::Cells;
use num_bigint::BigInt;
use proptest::prelude::*;

/// An editor, with an engine to run it.
struct Bench {
    editor: Editor,
    engine: Engine,
}

impl Bench {
    fn new(cells: &Cells, memory: usize) -> Self {
        Self::on(naive::pattern(cells, &Rule::default(), memory))
    }

    fn on(pattern: Pattern) -> Self {
        Self { editor: Editor::new(pattern, [].into()), engine: Engine::new(2).unwrap() }
    }

    fn pattern(&self) -> &Pattern {
        self.editor.pattern()
    }

    fn try_in(&mut self, group: UndoGroup, command: Command) -> Result<(), Error> {
        self.editor.apply(&command, group, &mut self.engine, &Control::new())
    }

    fn apply_in(&mut self, group: UndoGroup, command: Command) {
        self.try_in(group, command).unwrap();
    }

    fn apply(&mut self, command: Command) {
        self.apply_in(UndoGroup::unique(), command);
    }

    fn go_to(&mut self, generation: u32) -> Cells {
        self.apply(Command::GoTo(generation.into()));
        naive::cells(&self.pattern().plane)
    }
}

fn line(from: (i64, i64), to: (i64, i64), pen: Pen) -> Command {
    Command::Draw { from: Point::new(from.0, from.1), to: Point::new(to.0, to.1), state: 1, pen }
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

/// Makes one random edit, and returns the cells that it should give. The pattern lies at `offset`.
fn random_edit(random: &mut Rng, bench: &mut Bench, offset: &Point, cells: &Cells, rule: &Rule) -> Cells {
    let [x, y] = [(); 2].map(|()| random.i64(-9..20));
    let [w, h] = [40, 20].map(|most| random.i64(1..most));
    let [dx, dy] = [(); 2].map(|()| random.i64(-40..40));
    let at = |x, y| offset + &Point::new(x, y);
    let parted_at = |x: i64, y: i64| -> (Cells, Cells) {
        cells.iter().partition(|cell| (x..x + w).contains(&cell.0) && (y..y + h).contains(&cell.1))
    };
    let (inside, outside) = parted_at(x, y);
    // The pattern, with each selected cell sent from its place within the selection to a new one.
    let mapped = |to: &dyn Fn(i64, i64) -> (i64, i64)| {
        &outside | &inside.iter().map(|cell| to(cell.0 - x, cell.1 - y)).collect()
    };
    let area: Cells = (x..x + w).flat_map(|x| (y..y + h).map(move |y| (x, y))).collect();
    // A lasso round a rectangle must do all that the rectangle does.
    bench.apply(if random.bool() {
        Command::Select(Some(Rect::new(at(x, y), w as u64, h as u64)))
    } else {
        Command::Lasso(vec![at(x, y), at(x + w - 1, y), at(x + w - 1, y + h - 1), at(x, y + h - 1)])
    });
    let (command, expected) = match random.u8(..13) {
        0 => (
            Command::Draw { from: at(x, y), to: at(x + w, y + w), state: 1, pen: Pen::Add },
            cells | &(0..=w).map(|i| (x + i, y + i)).collect(),
        ),
        // A stroke that erased nothing would be no edit, so this one starts on a live cell.
        1 if !cells.is_empty() => {
            let &(x, y) = random.choice(cells).unwrap();
            let command = Command::Draw { from: at(x, y), to: at(x, y - h), state: 0, pen: Pen::Add };
            (command, cells - &(0..=h).map(|i| (x, y - i)).collect())
        }
        2 => (Command::ClearInside, outside.clone()),
        3 => (Command::ClearOutside, inside.clone()),
        4 => (Command::MoveSelection(Point::new(dx, dy)), mapped(&|i, j| (x + i + dx, y + j + dy))),
        5 => (Command::Transform(Orientation::FLIP_X), mapped(&|i, j| (x + w - 1 - i, y + j))),
        6 => (
            Command::Transform(Orientation::CLOCKWISE),
            mapped(&|i, j| (x + (w - h) / 2 + h - 1 - j, y + (h - w) / 2 + i)),
        ),
        7 => (Command::AdvancePiece(1u8.into()), &outside | &naive::run(&inside, rule, 0, 1)),
        8 => (Command::Invert, cells ^ &area),
        9 => (Command::AdvanceOutside, &inside | &(&naive::run(&outside, rule, 0, 1) - &area)),
        10 => {
            let plane = naive::plane(bench.pattern().plane.store(), &naive::picture("O.. ..O"));
            bench.editor.ghost = Clip::whole(Pattern { plane, ..bench.pattern().clone() });
            let is_alive =
                |cell: &(i64, i64)| matches!(((cell.0 - x) % 3, (cell.1 - y) % 2), (0, 0) | (2, 1));
            (Command::Tile, &outside | &area.into_iter().filter(is_alive).collect())
        }
        _ => {
            bench.editor.ghost = Some(bench.editor.copy(&Control::new()).unwrap());
            let mode = random.choice(PasteMode::ALL).unwrap();
            let ghost = naive::moved(&inside, dx, dy);
            let (under, rest) = parted_at(x + dx, y + dy);
            let pasted = match mode {
                PasteMode::Or => &under | &ghost,
                PasteMode::Copy => ghost,
                PasteMode::Xor => &under ^ &ghost,
                PasteMode::And => &under & &ghost,
            };
            (Command::PlaceGhost { centre: at(x + dx + w / 2, y + dy + h / 2), mode }, &rest | &pasted)
        }
    };
    bench.apply(command);
    expected
}

/// Makes one random change that undo can take back, and returns what the model should then be.
fn random_change(random: &mut Rng, bench: &mut Bench, offset: &Point, model: Model) -> Model {
    let (cells, rule) = model.now();
    match random.u8(..9) {
        0..=4 => model.edited(random_edit(random, bench, offset, &cells, &rule), rule),
        5 => {
            let other: Rule =
                if rule == Rule::default() { "B36/S23".parse().unwrap() } else { Rule::default() };
            bench.apply(Command::SetRule(other.clone()));
            model.edited(cells, other)
        }
        _ => {
            let generation = (model.generation + random.u64(1..70)) % 70;
            bench.apply(Command::GoTo(generation.into()));
            Model { generation, ..model }
        }
    }
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn edits_runs_rewinds_and_undos_agree_with_plain_sets(seed: u64, far: bool, tiny: bool) {
        let mut random = Rng::with_seed(seed);
        let offset = if far { Point::new(pow2::<BigInt>(70), -3) } else { Point::default() };
        let cells = naive::soup(&mut random, 24, 16);
        let pattern = naive::pattern(&cells, &Rule::default(), if tiny { 160 << 10 } else { 64 << 20 });
        let mut bench = Bench::on(Pattern { plane: pattern.plane.moved(&offset), ..pattern });
        let mut models = vec![Model { edits: [(0, (cells, Rule::default()))].into(), generation: 0 }];
        let mut cursor = 0usize;
        for _ in 0..60 {
            match random.u8(..12) {
                0..=8 => {
                    models.truncate(cursor + 1);
                    models.push(random_change(&mut random, &mut bench, &offset, models[cursor].clone()));
                    cursor += 1;
                }
                9 | 10 => {
                    prop_assert_eq!(bench.editor.history.can_undo(), cursor > 0);
                    bench.apply(Command::Undo);
                    cursor = cursor.saturating_sub(1);
                }
                _ => {
                    bench.apply(Command::Redo);
                    cursor = (cursor + 1).min(models.len() - 1);
                }
            }
            let pattern = bench.pattern();
            let cells = naive::cells(&pattern.plane.moved(&(&Point::default() - &offset)));
            prop_assert_eq!(&pattern.generation, &models[cursor].generation.into());
            prop_assert_eq!((cells, pattern.rule.clone()), models[cursor].now());
        }
    }
}

#[test]
fn a_stroke_there_and_back_is_one_line_and_one_undo() {
    let mut bench = Bench::new(&Cells::new(), 1 << 20);
    let stroke = UndoGroup::unique();
    bench.apply_in(stroke, line((0, 0), (0, 0), Pen::Add));
    bench.apply_in(stroke, line((0, 0), (40, 0), Pen::Add));
    bench.apply_in(stroke, line((40, 0), (0, 0), Pen::Add));
    assert_eq!(bench.pattern().plane.population(), 41u8.into());
    bench.apply_in(stroke, line((0, 0), (0, 2), Pen::Replace));
    assert_eq!(naive::cells(&bench.pattern().plane), naive::picture("O O O"));
    bench.apply(Command::Undo);
    assert!(bench.pattern().plane.is_empty() && !bench.editor.history.can_undo());
}

#[test]
fn any_commands_of_one_group_are_one_undo_and_one_redo() {
    let mut bench = Bench::new(&Cells::new(), 1 << 20);
    bench.apply(line((0, 0), (2, 0), Pen::Add));
    let before = bench.pattern().clone();
    let group = UndoGroup::unique();
    for command in [
        line((9, 9), (11, 9), Pen::Add),
        Command::Advance(3u8.into()),
        Command::SetRule("B36/S23".parse().unwrap()),
        Command::SelectAll,
        Command::Transform(Orientation::FLIP_X),
        Command::Advance(4u8.into()),
    ] {
        bench.apply_in(group, command);
    }
    let after = bench.pattern().clone();
    bench.apply(Command::Undo);
    assert!(bench.pattern().is_same(&before));
    bench.apply(Command::Redo);
    assert!(bench.pattern().is_same(&after) && !bench.editor.history.can_redo());
}

#[test]
fn an_edit_belongs_to_its_generation() {
    let mut bench = Bench::new(&Cells::new(), 1 << 20);
    bench.go_to(50);
    bench.apply(line((0, 0), (2, 0), Pen::Add));
    assert_eq!([60, 40, 60].map(|generation| bench.go_to(generation).len()), [3, 0, 3]);
    bench.apply(Command::Reset);
    assert!(matches!(bench.try_in(UndoGroup::unique(), Command::Back(1u8.into())), Err(Error::Invalid(_))));
}

#[test]
fn a_moved_selection_leaves_behind_what_it_passes_over() {
    let mut bench = Bench::new(&naive::picture("O..O"), 1 << 20);
    bench.apply(Command::Select(Some(Rect::new(Point::default(), 2u8, 1u8))));
    for _ in 0..6 {
        bench.apply(Command::MoveSelection(Point::new(1, 0)));
    }
    assert_eq!(naive::cells(&bench.pattern().plane), naive::picture("...O..O"));
}

#[test]
fn a_random_fill_has_its_density_and_its_limit() {
    let mut bench = Bench::new(&Cells::new(), 8 << 20);
    let fill = Command::RandomFill { density: 0.3, seed: 1 };
    bench.apply(Command::Select(Some(Rect::new(Point::new(-7, 3), 500u16, 200u16))));
    bench.apply(fill.clone());
    assert!((29_000..31_000).contains(&u32::try_from(bench.pattern().plane.population()).unwrap()));
    assert_eq!(bench.pattern().plane.bounds().as_ref(), bench.editor.selection());
    bench.apply(Command::Select(Some(Rect::new(Point::default(), 20_000u16, 20_000u16))));
    assert!(matches!(bench.try_in(UndoGroup::unique(), fill), Err(Error::Limit(_))));
}

#[test]
fn a_long_run_is_one_undo_and_few_checkpoints() {
    let mut bench = Bench::new(&naive::picture(naive::GLIDER), 8 << 20);
    let run = UndoGroup::unique();
    for _ in 0..2000 {
        bench.apply_in(run, Command::Advance(1u8.into()));
    }
    let timeline = bench.editor.history.timeline();
    let gaps = timeline.windows(2).map(|pair| &pair[1].pattern.generation - &pair[0].pattern.generation);
    assert!(timeline.len() <= 66 && gaps.max() < Some(400u16.into()));
    bench.apply(Command::Undo);
    assert_eq!(bench.pattern().generation, 0u8.into());
}

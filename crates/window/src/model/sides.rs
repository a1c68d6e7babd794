//! Which side panels are open, and where they go. Where there is no room for each, several share a column.

/// A window narrower than this many points has room for only one column.
const WIDTH_FOR_TWO_COLUMNS: f32 = 1100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Library,
    Info,
    Inspector,
    Lab,
    Solve,
    Rule,
}

impl Side {
    const ALL: [Self; 6] = [Self::Library, Self::Info, Self::Inspector, Self::Lab, Self::Solve, Self::Rule];

    pub fn title(self) -> &'static str {
        match self {
            Self::Library => "Library",
            Self::Info => "Info",
            Self::Inspector => "HashLife",
            Self::Lab => "Lab",
            Self::Solve => "Solve",
            Self::Rule => "Rule",
        }
    }
}

/// The panels that share one edge of the window.
pub struct Column {
    pub is_left: bool,
    pub panels: Vec<Side>,
    pub front: Side,
}

#[derive(Clone, Copy, Default)]
pub struct Sides {
    /// For each open panel, a number that is higher the more recently it was asked for. A closed panel has `None`.
    turns: [Option<u64>; Side::ALL.len()],
}

impl Sides {
    pub fn is_open(&self, side: Side) -> bool {
        self.turns[side as usize].is_some()
    }

    /// Opens a panel, in front of any others in its column.
    pub fn open(&mut self, side: Side) {
        let latest = self.turns.into_iter().flatten().max().unwrap_or_default();
        self.turns[side as usize] = Some(latest + 1);
    }

    pub fn close(&mut self, side: Side) {
        self.turns[side as usize] = None;
    }

    /// Closes a panel that can be seen, and otherwise shows it.
    pub fn toggle(&mut self, side: Side, window_width: f32) {
        if self.columns(window_width).iter().any(|column| column.front == side) {
            self.close(side);
        } else {
            self.open(side);
        }
    }

    pub fn columns(&self, window_width: f32) -> Vec<Column> {
        let has_one_column = window_width < WIDTH_FOR_TWO_COLUMNS && self.is_open(Side::Library);
        let goes_left = |side: Side| side == Side::Library || has_one_column;
        let column = |is_left: bool| {
            let panels: Vec<Side> = Side::ALL
                .into_iter()
                .filter(|side| self.is_open(*side) && goes_left(*side) == is_left)
                .collect();
            let front = *panels.iter().max_by_key(|side| self.turns[**side as usize])?;
            Some(Column { is_left, panels, front })
        };
        [true, false].into_iter().filter_map(column).collect()
    }
}

//! The patterns that are built into the program.

pub struct Bundled {
    /// The heading that it is listed under.
    pub group: &'static str,
    /// Its file in `patterns/`, without the extension.
    pub stem: &'static str,
    /// The whole of that file.
    pub text: &'static str,
}

/// Turns lines of `"group": "stem" "stem";` into a slice of [`Bundled`], with the files compiled in.
macro_rules! bundle {
    ($($group:literal: $($stem:literal)*;)*) => {
        &[$($(
            Bundled {
                group: $group,
                stem: $stem,
                text: include_str!(concat!($stem, ".rle")),
            },
        )*)*]
    };
}

pub const BUNDLED: &[Bundled] = bundle! {
    "Showpieces": "pinwheel" "row-of-2-20" "max" "wedge";
    "Spaceships": "glider" "lightweight-spaceship" "middleweight-spaceship" "heavyweight-spaceship"
        "schick-engine" "weekender" "loafer" "copperhead" "sir-robin";
    "Oscillators": "blinker" "toad" "beacon" "pulsar" "figure-eight" "koks-galaxy" "tumbler"
        "pentadecathlon" "queen-bee-shuttle" "twin-bees-shuttle" "snark-loop";
    "Still lifes": "block" "beehive" "loaf";
    "Guns": "gosper-glider-gun" "simkin-glider-gun";
    "Methuselahs": "r-pentomino" "b-heptomino" "diehard" "acorn" "rabbits";
    "Puffers and growth": "puffer-train" "blinker-puffer" "space-rake" "noahs-ark"
        "ten-cell-growth";
    "Other rules": "highlife-replicator" "glider-on-a-torus" "rule-90" "hexagonal-glider" "bug";
    "More states": "wireworld-clock" "langtons-ant" "brians-brain" "star-wars" "r-pentomino-history"
        "two-colours" "fenced-soup" "von-neumann-pulser";
    "Parts": "snark" "bumper" "bouncer" "buckaroo" "rectifier" "splitter" "colour-changer"
        "eater" "eater-2" "eater-5" "syringe" "fx77" "f117" "r64" "r190" "l112" "l156" "nw31";
};

/// The square that plays one cell of Life inside Life, when that cell is alive. The example `build_cell` writes it.
pub const LIVE_SQUARE: &str = include_str!("nest/live.rle");
/// The same square when its cell is dead.
pub const DEAD_SQUARE: &str = include_str!("nest/dead.rle");

impl Bundled {
    /// The pattern in the file with this stem, which must be one of them.
    pub fn named(stem: &str) -> &'static Self {
        BUNDLED.iter().find(|pattern| pattern.stem == stem).expect("the pattern is bundled")
    }

    /// Its remarks as one paragraph, less LifeViewer's commands.
    pub fn description(&self) -> String {
        let remarks = self.text.lines().filter_map(|line| line.strip_prefix("#C "));
        remarks.filter(|remark| !remark.starts_with("[[")).collect::<Vec<_>>().join(" ")
    }

    /// The name to show, from the `#N` line that each file starts with.
    pub fn name(&self) -> &'static str {
        self.text.lines().next().and_then(|line| line.strip_prefix("#N ")).unwrap_or(self.stem)
    }
}

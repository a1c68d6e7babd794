//! Computing only the rows of a block in which something happens.
//!
//! Most blocks of a machine are still lifes and blinkers, with a glider or a reaction in a few rows. Two
//! generations of the whole block show which rows those are. A *band* of 16 or 32 rows round them is then run
//! alone, between rows that are taken to go on repeating. That holds for as long as the band's own first and last
//! rows do, so those are watched. If one changes, the work is done again on more rows.

use super::block::{MARGIN, MOST_GENERATIONS, centre};
use super::lanes::{Lanes, MOST_LANES, Row};
use super::leaf::{Leaf, Traced};
use super::sweep::{self, Surroundings, Sweep, Void};

/// The whole block is run for this many generations to find its active rows. After that, this many
/// cells at each edge are wrong.
const PROBED: usize = 2;
const SOUND_COLUMNS: u64 = u64::MAX << PROBED & u64::MAX >> PROBED;
/// A band is tried if it has this many rows to spare on each side: a glider's travel, and the watched row.
const SPARE: usize = 5;

/// The rows just outside a band, and the watch that is kept on its own first and last rows. `outside` and `ends` are
/// indexed by the parity of the generation, and each pair has the top and then the bottom.
struct Quiet<V> {
    outside: [[Row<V>; 2]; 2],
    ends: [[V; 2]; 2],
    /// The columns that the block's edges have not yet spoilt.
    sound: V,
    changes: [V; 2],
}

impl<V: Lanes> Surroundings<V> for Quiet<V> {
    #[inline(always)]
    fn outside(&self, parity: usize) -> [Row<V>; 2] {
        self.outside[parity]
    }

    #[inline(always)]
    fn watch(&mut self, parity: usize, [first, last]: [V; 2]) {
        self.sound = self.sound.west().and(self.sound.east());
        self.changes[0] = self.changes[0].or(first.xor(self.ends[parity][0]).and(self.sound));
        self.changes[1] = self.changes[1].or(last.xor(self.ends[parity][1]).and(self.sound));
    }
}

/// Returns a bit for each row in which two generations differ, leaving out the cells that the block's
/// edges have spoilt.
#[inline(always)]
fn differing_rows<V: Lanes, const COUNT: usize>(old: &[V; COUNT], new: &[V; COUNT]) -> u64 {
    let mut by_lane = V::splat(0);
    for i in 0..COUNT {
        // The top bit is not sound, so negating sets it in just those rows that have any other.
        let differs = old[i].xor(new[i]).and(V::splat(SOUND_COLUMNS)).negated().and(V::splat(1 << 63));
        by_lane = by_lane.shift_right(1).or(differs);
    }
    let mut lanes = [0; MOST_LANES];
    by_lane.store(&mut lanes);
    let mut rows = 0;
    for (lane, bits) in lanes[..V::LANES].iter().enumerate() {
        rows |= bits >> (64 - COUNT) << (lane * COUNT);
    }
    // A block is square, so the same mask serves for rows.
    rows & SOUND_COLUMNS
}

/// Returns the first row of a band of `height` rows round the active rows, or `None` if they do not fit in one.
#[inline(always)]
fn band_top(active: u64, height: usize) -> Option<usize> {
    let first = (active.trailing_zeros() as usize).saturating_sub(SPARE).max(PROBED);
    let end = (64 - active.leading_zeros() as usize + SPARE).min(64 - PROBED);
    let slack = height.checked_sub(end - first)?;
    // An even top lets pairs of rows be loaded just as they were stored.
    Some((first.saturating_sub(slack / 2) & !1).clamp(PROBED, 64 - PROBED - height))
}

/// Takes a band of `even` on to the last generation, and adds its cells on the way to `trail`, if there is one.
/// Returns false, and changes nothing, if the band was too narrow.
#[inline(always)]
fn run_band<V: Lanes, R: Sweep, const COUNT: usize, const OF_64: usize>(
    rules: [&R; 2],
    (even, odd): (&mut [u64; 64], &[V; OF_64]),
    active: u64,
    trail: Option<&mut [u64; 64]>,
) -> bool {
    let height = COUNT * V::LANES;
    let Some(top) = band_top(active, height) else { return false };
    let bottom = top + height - 1;
    let odd: &[u64] = bytemuck::cast_slice(odd);
    let odd_row = |y: usize| odd[y % OF_64 * V::LANES + y / OF_64];
    let mut quiet = Quiet {
        outside: [
            [Row::new(V::splat(even[top - 1])), Row::new(V::splat(even[bottom + 1]))],
            [Row::new(V::splat(odd_row(top - 1))), Row::new(V::splat(odd_row(bottom + 1)))],
        ],
        ends: [
            [V::splat(even[top]), V::splat(even[bottom])],
            [V::splat(odd_row(top)), V::splat(odd_row(bottom))],
        ],
        sound: V::splat(SOUND_COLUMNS),
        changes: [V::splat(0); 2],
    };
    let band = V::load_transposed::<COUNT>(&even[top..]);
    let mut band_trail = band;
    let band = match trail {
        Some(_) => {
            sweep::trace_vectors(rules[0], band, PROBED..MOST_GENERATIONS, &mut quiet, &mut band_trail)
        }
        None => R::advance_vectors(rules, band, PROBED..MOST_GENERATIONS, &mut quiet),
    };
    let changes: &[u64] = bytemuck::cast_slice(&quiet.changes);
    // Beyond the sound rows there is nothing to disturb.
    let breaks_top = (changes[0] != 0) & (top > PROBED);
    let breaks_bottom = (changes[2 * V::LANES - 1] != 0) & (bottom + 1 < 64 - PROBED);
    if breaks_top | breaks_bottom {
        return false;
    }
    V::store_transposed(&band, &mut even[top..]);
    if let Some(trail) = trail {
        sweep::add_to_rows(&band_trail, &mut trail[top..]);
    }
    true
}

/// Returns the centre of a block, up to 16 generations on. Each `OF_n` is the number of vectors that hold n rows.
#[inline(always)]
pub fn advance<
    V: Lanes,
    R: Sweep,
    const OF_16: usize,
    const OF_32: usize,
    const OF_48: usize,
    const OF_64: usize,
>(
    rules: [&R; 2],
    rows: &[u64],
    generations: usize,
) -> Leaf {
    if generations < MOST_GENERATIONS {
        return sweep::advance_block::<V, R, OF_64, OF_48>(rules, rows, generations);
    }
    let start = V::load_transposed::<OF_64>(rows);
    let odd = R::advance_vectors(rules, start, 0..1, &mut Void);
    let probed = R::advance_vectors(rules, odd, 1..PROBED, &mut Void);
    let active = differing_rows(&start, &probed);
    if active == 0 {
        return centre(&rows[MARGIN..]);
    }
    if band_top(active, 32).is_some() {
        let mut even = [0; 64];
        V::store_transposed(&probed, &mut even);
        if run_band::<V, R, OF_16, OF_64>(rules, (&mut even, &odd), active, None)
            || run_band::<V, R, OF_32, OF_64>(rules, (&mut even, &odd), active, None)
        {
            return centre(&even[MARGIN..]);
        }
    }
    sweep::advance::<V, R, OF_64, OF_48>(rules, probed, PROBED..generations)
}

/// Returns the centre of a block 16 generations on, as [`advance`] does, together with its trail.
#[inline(always)]
pub fn trace<
    V: Lanes,
    R: Sweep,
    const OF_16: usize,
    const OF_32: usize,
    const OF_48: usize,
    const OF_64: usize,
>(
    rule: &R,
    rows: &[u64],
) -> Traced {
    let rules = [rule; 2];
    let start = V::load_transposed::<OF_64>(rows);
    let odd = R::advance_vectors(rules, start, 0..1, &mut Void);
    let probed = R::advance_vectors(rules, odd, 1..PROBED, &mut Void);
    let mut trail = [0; 64];
    trail.copy_from_slice(&rows[..64]);
    sweep::add_to_rows(&odd, &mut trail);
    let active = differing_rows(&start, &probed);
    let mut even = [0; 64];
    V::store_transposed(&probed, &mut even);
    if active == 0
        || run_band::<V, R, OF_16, OF_64>(rules, (&mut even, &odd), active, Some(&mut trail))
        || run_band::<V, R, OF_32, OF_64>(rules, (&mut even, &odd), active, Some(&mut trail))
    {
        return Traced { leaf: centre(&even[MARGIN..]), trail: centre(&trail[MARGIN..]) };
    }
    sweep::trace::<V, R, OF_64, OF_48>(rule, probed, PROBED, trail)
}

//! The vector operations that the kernel is written in, and their portable form.

use wide::u64x2;

const _: () = assert!(cfg!(target_endian = "little"), "a lane is read as two rows of a leaf");

/// The most lanes that any back end has.
pub const MOST_LANES: usize = 8;

/// A vector of 64-bit lanes. Each lane holds one row of 64 cells, with the leftmost in bit 0.
///
/// Everything written over this trait is `#[inline(always)]` and free of closures. That is what
/// puts it inside a back end's `#[target_feature]` function, where the operations become single
/// instructions.
pub trait Lanes: bytemuck::Pod {
    const LANES: usize;

    fn splat(row: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Lane `l` gets lane `l - 1`, and the first gets the last of `before`.
    fn previous_lane(self, before: Self) -> Self;
    /// Lane `l` gets lane `l + 1`, and the last gets the first of `after`.
    fn next_lane(self, after: Self) -> Self;

    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..Self::LANES]))
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        bytemuck::cast_slice_mut(&mut rows[..Self::LANES]).copy_from_slice(bytemuck::bytes_of(&self));
    }

    /// Puts row `l * COUNT + i` in lane `l` of vector `i`.
    #[inline(always)]
    fn deal<const COUNT: usize>(rows: &[u64]) -> [Self; COUNT] {
        deal_singly(rows)
    }

    /// Each cell's neighbour to the west.
    #[inline(always)]
    fn west(self) -> Self {
        self.shift_left(1)
    }

    /// Each cell's neighbour to the east.
    #[inline(always)]
    fn east(self) -> Self {
        self.shift_right(1)
    }

    /// Loads rows of a leaf as they are stored, two to a lane.
    #[inline(always)]
    fn load_halves(rows: &[u32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..2 * Self::LANES]))
    }

    /// [`previous_lane`](Self::previous_lane), by half a lane.
    #[inline(always)]
    fn previous_half(self, before: Self) -> Self {
        self.shift_left(32).or(self.previous_lane(before).shift_right(32))
    }

    /// [`next_lane`](Self::next_lane), by half a lane.
    #[inline(always)]
    fn next_half(self, after: Self) -> Self {
        self.shift_right(32).or(self.next_lane(after).shift_left(32))
    }

    /// The low and high bits of `a + b + c`.
    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> (Self, Self) {
        let half = a.xor(b);
        (half.xor(c), a.and(b).or(half.and(c)))
    }

    /// `one` where `self` is set, and `zero` elsewhere.
    #[inline(always)]
    fn select(self, one: Self, zero: Self) -> Self {
        zero.xor(self.and(one.xor(zero)))
    }

    /// The next state under B3/S23.
    #[inline(always)]
    fn life(above: &Row<Self>, row: &Row<Self>, below: &Row<Self>) -> Self {
        // The middle row counts two neighbours. These two values are a part of its full sum already.
        let (west, east) = row.sides;
        let (ones, carry) = Self::add3(above.ones, below.ones, west.xor(east));
        let (a, b, c, d) = (above.twos, below.twos, west.and(east), carry);
        let exactly_one_two = a.xor(b).xor(c.xor(d)).and(a.or(b).xor(c.or(d)));
        exactly_one_two.and(ones.or(row.cells))
    }
}

/// [`Lanes::deal`], a row at a time.
#[inline(always)]
pub fn deal_singly<V: Lanes, const COUNT: usize>(rows: &[u64]) -> [V; COUNT] {
    let (mut vectors, mut lanes) = ([V::splat(0); COUNT], [0; MOST_LANES]);
    for i in 0..COUNT {
        for lane in 0..V::LANES {
            lanes[lane] = rows[lane * COUNT + i];
        }
        vectors[i] = V::load(&lanes);
    }
    vectors
}

/// Rows, with the sum of each cell and its neighbours to the west and east.
#[derive(Clone, Copy)]
pub struct Row<V> {
    pub cells: V,
    pub sides: (V, V),
    pub ones: V,
    pub twos: V,
}

impl<V: Lanes> Row<V> {
    #[inline(always)]
    pub fn of(cells: V) -> Self {
        Self::between(cells.west(), cells, cells.east())
    }

    #[inline(always)]
    pub fn between(west: V, cells: V, east: V) -> Self {
        let (ones, twos) = V::add3(west, east, cells);
        Self { cells, sides: (west, east), ones, twos }
    }

    /// These rows with other sums. Of the rows above and below, only the sums are looked at.
    #[inline(always)]
    pub fn with_sums(&self, ones: V, twos: V) -> Self {
        Self { ones, twos, ..*self }
    }
}

/// SSE2 on x86-64 and NEON on ARM, neither of which needs detecting.
impl Lanes for u64x2 {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        Self::from_array([row; 2])
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }
    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self << bits
    }
    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }
    #[inline(always)]
    fn previous_lane(self, before: Self) -> Self {
        before.next_lane(self)
    }
    #[inline(always)]
    fn next_lane(self, after: Self) -> Self {
        Self::from_array([self.to_array()[1], after.to_array()[0]])
    }
}

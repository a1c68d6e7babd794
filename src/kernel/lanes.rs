//! The vector operations that the kernel is written in, and their portable form.

use wide::u64x2;

/// The most lanes that any back end has.
pub const MOST_LANES: usize = 8;

/// A vector of 64-bit lanes. Each lane holds one row of 64 cells, with the leftmost in bit 0.
///
/// Everything written over this trait is `#[inline(always)]` and free of closures. That is what
/// puts it inside a back end's `#[target_feature]` function, where the operations become single
/// instructions.
pub trait Lanes: Copy {
    const LANES: usize;

    fn splat(row: u64) -> Self;
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    /// Each cell's neighbour to the east.
    fn east(self) -> Self;
    /// Lane `l` gets lane `l - 1`.
    fn previous_lane(self) -> Self;
    /// Lane `l` gets lane `l + 1`.
    fn next_lane(self) -> Self;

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
        let (west, east) = (row.cells.west(), row.cells.east());
        let (ones, carry) = Self::add3(above.ones, below.ones, west.xor(east));
        let (a, b, c, d) = (above.twos, below.twos, west.and(east), carry);
        let exactly_one_two = a.xor(b).xor(c.xor(d)).and(a.or(b).xor(c.or(d)));
        exactly_one_two.and(ones.or(row.cells))
    }
}

/// Rows, with the sum of each cell and its neighbours to the west and east.
#[derive(Clone, Copy)]
pub struct Row<V> {
    pub cells: V,
    pub ones: V,
    pub twos: V,
}

impl<V: Lanes> Row<V> {
    #[inline(always)]
    pub fn of(cells: V) -> Self {
        let (ones, twos) = V::add3(cells.west(), cells.east(), cells);
        Self { cells, ones, twos }
    }

    #[inline(always)]
    pub fn previous_lane(&self) -> Self {
        Self {
            cells: self.cells.previous_lane(),
            ones: self.ones.previous_lane(),
            twos: self.twos.previous_lane(),
        }
    }

    #[inline(always)]
    pub fn next_lane(&self) -> Self {
        Self { cells: self.cells.next_lane(), ones: self.ones.next_lane(), twos: self.twos.next_lane() }
    }
}

/// SSE2 on x86-64 and NEON on ARM, neither of which needs detecting.
impl Lanes for u64x2 {
    const LANES: usize = 2;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        Self::new([row; 2])
    }
    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        Self::new([rows[0], rows[1]])
    }
    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        rows[..2].copy_from_slice(&self.to_array());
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
    fn west(self) -> Self {
        self + self
    }
    #[inline(always)]
    fn east(self) -> Self {
        self >> 1u32
    }
    #[inline(always)]
    fn previous_lane(self) -> Self {
        let [first, second] = self.to_array();
        Self::new([second, first])
    }
    #[inline(always)]
    fn next_lane(self) -> Self {
        self.previous_lane()
    }
}

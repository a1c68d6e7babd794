//! The vector operations that the kernel is written in.
//!
//! A cell is one bit, so arithmetic is done as in a circuit: a number for each cell is held in
//! several vectors, one for each binary digit, and is added with `and`, `or` and `xor`.

const _: () = assert!(cfg!(target_endian = "little"), "a lane is read as two rows of a leaf");

/// The most lanes that any back end has.
pub const MOST_LANES: usize = 8;

/// A vector of 64-bit lanes. Each lane holds one row of 64 cells, with the leftmost in bit 0.
///
/// A back end replaces those of the provided methods for which it has better instructions.
pub trait Lanes: bytemuck::Pod {
    const LANES: usize;

    /// Returns a vector that has `row` in every lane.
    fn splat(row: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Each lane, subtracted from 0.
    fn negated(self) -> Self;
    fn shift_left(self, bits: u32) -> Self;
    fn shift_right(self, bits: u32) -> Self;
    /// Shifts each 32-bit half of a lane to the left, by itself.
    fn halves_left(self, bits: u32) -> Self;
    /// Shifts each 32-bit half of a lane to the right, by itself.
    fn halves_right(self, bits: u32) -> Self;
    /// A bit for each half of a lane that is not 0.
    fn occupied_halves(self) -> u32;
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

    /// Gives each lane a run of `COUNT` rows: row `l * COUNT + i` goes to lane `l` of vector `i`.
    #[inline(always)]
    fn load_transposed<const COUNT: usize>(rows: &[u64]) -> [Self; COUNT] {
        load_transposed_row_by_row(rows)
    }

    /// The reverse of [`load_transposed`](Self::load_transposed).
    #[inline(always)]
    fn store_transposed<const COUNT: usize>(vectors: &[Self; COUNT], rows: &mut [u64]) {
        let mut lanes = [0; MOST_LANES];
        for i in 0..COUNT {
            vectors[i].store(&mut lanes);
            for lane in 0..Self::LANES {
                rows[lane * COUNT + i] = lanes[lane];
            }
        }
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

    /// Loads rows of a leaf as they are stored, one to each half of a lane.
    #[inline(always)]
    fn load_halves(rows: &[u32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..2 * Self::LANES]))
    }

    /// Moves the rows as [`previous_lane`](Self::previous_lane) does, but by half a lane.
    #[inline(always)]
    fn previous_half(self, before: Self) -> Self {
        self.shift_left(32).or(self.previous_lane(before).shift_right(32))
    }

    /// Moves the rows as [`next_lane`](Self::next_lane) does, but by half a lane.
    #[inline(always)]
    fn next_half(self, after: Self) -> Self {
        self.shift_right(32).or(self.next_lane(after).shift_left(32))
    }

    /// `a + b + c`, for each cell.
    #[inline(always)]
    fn add3(a: Self, b: Self, c: Self) -> Sum<Self> {
        let a_xor_b = a.xor(b);
        Sum { low: a_xor_b.xor(c), high: a.and(b).or(a_xor_b.and(c)) }
    }

    /// `one` where `self` is set, and `zero` elsewhere.
    #[inline(always)]
    fn select(self, one: Self, zero: Self) -> Self {
        zero.xor(self.and(one.xor(zero)))
    }

    /// The next state of `row` under B3/S23.
    #[inline(always)]
    fn life(above: Sum<Self>, row: &Row<Self>, below: Sum<Self>) -> Self {
        // This counts the eight neighbours, without the centre. Adding the two beside it is free,
        // because `add3` has worked out both of these on its way to `row.sum`.
        let beside = Sum { low: row.west.xor(row.east), high: row.west.and(row.east) };
        let Sum { low: odd, high: carry } = Self::add3(above.low, below.low, beside.low);

        // The count is `odd` plus two for each of these four, so it is 2 or 3 if just one is set.
        let [a, b, c, d] = [above.high, below.high, beside.high, carry];
        let one_or_three_set = a.xor(b).xor(c.xor(d));
        let set_in_just_one_pair = a.or(b).xor(c.or(d));
        let two_or_three = one_or_three_set.and(set_in_just_one_pair);
        two_or_three.and(odd.or(row.cells))
    }

    /// The next states of a row and the one below it under B3/S23. This is cheaper than two calls of `life`, since both
    /// rows need the total of the two.
    #[inline(always)]
    fn life_of_two(above: Sum<Self>, [upper, lower]: [&Row<Self>; 2], below: Sum<Self>) -> [Self; 2] {
        let both = Total::of(upper.sum, lower.sum);
        [both.life(above, upper.cells), both.life(below, lower.cells)]
    }
}

/// Implements [`Lanes::load_transposed`] a row at a time, for when there is no quicker way.
#[inline(always)]
pub fn load_transposed_row_by_row<V: Lanes, const COUNT: usize>(rows: &[u64]) -> [V; COUNT] {
    let mut vectors = [V::splat(0); COUNT];
    let mut lanes = [0; MOST_LANES];
    for i in 0..COUNT {
        for lane in 0..V::LANES {
            lanes[lane] = rows[lane * COUNT + i];
        }
        vectors[i] = V::load(&lanes);
    }
    vectors
}

/// A number from 0 to 3 for each cell: `low + 2 * high`.
#[derive(Clone, Copy)]
pub struct Sum<V> {
    pub low: V,
    pub high: V,
}

/// These methods move the lanes of both digits, as those of the same names in [`Lanes`] do.
impl<V: Lanes> Sum<V> {
    #[inline(always)]
    pub fn previous_lane(self, before: Self) -> Self {
        Self { low: self.low.previous_lane(before.low), high: self.high.previous_lane(before.high) }
    }

    #[inline(always)]
    pub fn next_lane(self, after: Self) -> Self {
        Self { low: self.low.next_lane(after.low), high: self.high.next_lane(after.high) }
    }

    #[inline(always)]
    pub fn previous_half(self, before: Self) -> Self {
        Self { low: self.low.previous_half(before.low), high: self.high.previous_half(before.high) }
    }

    #[inline(always)]
    pub fn next_half(self, after: Self) -> Self {
        Self { low: self.low.next_half(after.low), high: self.high.next_half(after.high) }
    }
}

/// The total of two [`Sum`]s. Its *half*, rounded down, is from 0 to 3, and is kept in the form that takes fewest gates.
struct Total<V> {
    is_odd: V,
    half_is_odd: V,
    half_is_1_or_2: V,
}

impl<V: Lanes> Total<V> {
    #[inline(always)]
    fn of(a: Sum<V>, b: Sum<V>) -> Self {
        let carry = a.low.and(b.low);
        let highs_differ = a.high.xor(b.high);
        Self {
            is_odd: a.low.xor(b.low),
            half_is_odd: highs_differ.xor(carry),
            half_is_1_or_2: highs_differ.or(a.high.xor(carry)),
        }
    }

    /// The next states of `cells` under B3/S23, given the third row of their neighbourhoods.
    ///
    /// All nine cells must add up to 3 or 4. That is, half of their number, rounded up, must be 2. Only 3 gives a birth.
    #[inline(always)]
    fn life(&self, third: Sum<V>, cells: V) -> V {
        let rounding = self.is_odd.or(third.low);
        let half_is_odd = self.half_is_odd.xor(third.high).xor(rounding);
        let half_is_2_if_even = self.half_is_1_or_2.xor(third.high.and_not(self.half_is_odd));
        let is_odd = self.is_odd.xor(third.low);
        half_is_2_if_even.and(is_odd.or(cells)).and_not(half_is_odd)
    }
}

/// A row of cells in each lane, lined up with their neighbours to the west and east.
#[derive(Clone, Copy)]
pub struct Row<V> {
    pub west: V,
    pub cells: V,
    pub east: V,
    /// `west + cells + east`. It is worked out once, and serves the rows above and below as well.
    pub sum: Sum<V>,
}

impl<V: Lanes> Row<V> {
    #[inline(always)]
    pub fn new(cells: V) -> Self {
        Self::between(cells.west(), cells, cells.east())
    }

    #[inline(always)]
    pub fn between(west: V, cells: V, east: V) -> Self {
        Self { west, cells, east, sum: V::add3(west, east, cells) }
    }
}

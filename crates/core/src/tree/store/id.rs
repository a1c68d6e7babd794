//! The names of squares.

#![expect(unsafe_code)]

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

/// The arena is measured in units of this many bytes, which is the size of a node.
pub const UNIT: usize = 32;
const UNITS_IN_LEAF: u32 = 4;
const UNITS_IN_BYTE_LEAF: u32 = 2;

/// The most units that an arena can have: 72 GiB. Each kind of square then has numbers for all of it.
pub(super) const MOST_UNITS: u32 = 9 << 28;
/// The first key of a leaf. Keys below it are nodes, and count units from the start of the arena. Each kind of leaf has
/// a later range of keys, which count whole leaves.
pub(super) const FIRST_LEAF: u32 = MOST_UNITS;
const FIRST_BYTE_LEAF: u32 = FIRST_LEAF + MOST_UNITS / UNITS_IN_LEAF;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SquareKind {
    Node,
    Leaf,
    ByteLeaf,
}

impl SquareKind {
    pub const COUNT: usize = 3;
    pub const ALL: [Self; Self::COUNT] = [Self::Node, Self::Leaf, Self::ByteLeaf];

    pub fn units(self) -> usize {
        match self {
            Self::Node => 1,
            Self::Leaf => UNITS_IN_LEAF as usize,
            Self::ByteLeaf => UNITS_IN_BYTE_LEAF as usize,
        }
    }
}

/// A square's number, which gives no access to it. While the square lives, equal keys of one store mean
/// equal cells, so a key can name it in a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Key(pub(super) u32);

impl Key {
    pub(super) const EMPTY: Self = Self(0);

    /// The key of the square that starts at `unit`.
    #[inline(always)]
    pub(super) fn at(unit: u32, kind: SquareKind) -> Self {
        match kind {
            SquareKind::Node => Self(unit),
            SquareKind::Leaf => Self(FIRST_LEAF + unit / UNITS_IN_LEAF),
            SquareKind::ByteLeaf => Self(FIRST_BYTE_LEAF + unit / UNITS_IN_BYTE_LEAF),
        }
    }

    #[inline(always)]
    pub(super) fn kind(self) -> SquareKind {
        match self.0 {
            ..FIRST_LEAF => SquareKind::Node,
            FIRST_LEAF..FIRST_BYTE_LEAF => SquareKind::Leaf,
            _ => SquareKind::ByteLeaf,
        }
    }

    /// This key if it is of that kind, and otherwise the empty square's, without a branch.
    #[inline(always)]
    pub(super) fn if_of_kind(self, kind: SquareKind) -> Self {
        let is_of_kind = match kind {
            SquareKind::Node => self.0 < FIRST_LEAF,
            SquareKind::Leaf => (FIRST_LEAF..FIRST_BYTE_LEAF).contains(&self.0),
            SquareKind::ByteLeaf => self.0 >= FIRST_BYTE_LEAF,
        };
        select_unpredictable(is_of_kind, self, Self::EMPTY)
    }

    /// The unit at which the square starts.
    #[inline(always)]
    pub(super) fn unit(self) -> usize {
        select_unpredictable(self.0 < FIRST_LEAF, self.0 as usize, self.leaf_unit() + self.byte_leaf_unit())
    }

    /// The unit at which a leaf of bits starts. For any other key it is 0, where the empty leaf is.
    #[inline(always)]
    pub(super) fn leaf_unit(self) -> usize {
        let number = self.0.wrapping_sub(FIRST_LEAF);
        select_unpredictable(number < FIRST_BYTE_LEAF - FIRST_LEAF, number, 0) as usize
            * UNITS_IN_LEAF as usize
    }

    /// The unit at which a leaf of bytes starts. For any other key it is 0, where the empty leaf is.
    #[inline(always)]
    pub(super) fn byte_leaf_unit(self) -> usize {
        self.0.saturating_sub(FIRST_BYTE_LEAF) as usize * UNITS_IN_BYTE_LEAF as usize
    }
}

/// Ties a value to one call of `Root::read` or `StoreLock::build`. It has `'s` both as an argument and
/// as a result, so that the compiler can neither shorten nor lengthen it to match another call's.
pub(super) type Scope<'s> = PhantomData<fn(&'s ()) -> &'s ()>;

/// A leaf or a node that can be read during the scope `'s`. Equal squares have equal ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Id<'s>(Key, Scope<'s>);

/// Four squares, in the order north-west, north-east, south-west, south-east.
pub type Quad<'s> = [Id<'s>; 4];

impl Id<'_> {
    /// Empty space, at every level. The arena starts with zeros, so this reads as an empty leaf, and as
    /// a node whose children and results are empty.
    pub const EMPTY: Self = Self(Key::EMPTY, PhantomData);

    /// # Safety
    /// The key must name a square of the scope's store that cannot be collected during the scope.
    #[inline(always)]
    pub(super) unsafe fn new(key: Key) -> Self {
        Self(key, PhantomData)
    }

    #[inline(always)]
    pub fn key(self) -> Key {
        self.0
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// A place where one thread leaves an id for another.
#[derive(Default)]
pub struct SharedId<'s>(AtomicU32, Scope<'s>);

impl<'s> SharedId<'s> {
    #[inline(always)]
    pub fn set(&self, id: Id<'s>) {
        self.0.store(id.key().0, Release);
    }

    /// The id last left here, or the empty one.
    pub fn get(&self) -> Id<'s> {
        // SAFETY: only ids of this scope are stored here.
        unsafe { Id::new(Key(self.0.load(Acquire))) }
    }
}

/// The 2×2 part of a grid whose first entry is in column `x` of row `y`.
#[inline(always)]
pub fn quad_at<'s, const N: usize>(grid: &[[Id<'s>; N]; N], x: usize, y: usize) -> Quad<'s> {
    [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]]
}

/// Does what `array::map` does. The compiler does not always inline that, and always inlines this.
#[inline(always)]
pub fn each<T, U: Copy, const N: usize>(items: &[T; N], map: impl Fn(&T) -> U) -> [U; N] {
    let mut mapped = [map(&items[0]); N];
    for i in 1..N {
        mapped[i] = map(&items[i]);
    }
    mapped
}

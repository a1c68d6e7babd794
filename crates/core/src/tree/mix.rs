//! Set operations on the cells of two patterns.

use ahash::AHashMap;

use super::byte_leaf::{self, states};
use super::layout::Layout;
use super::leaf::LEAF_SIDE;
use super::plane::Plane;
use super::square::{Square, level_for};
use super::stack::with_stack;
use super::store::{Builder, Id};
use crate::error::Result;
use crate::geom::{Level, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mix {
    /// Keeps the cells of either pattern. Where both have a cell, it gets the second's state.
    Or,
    /// Keeps the first pattern's cells where the second has a cell too.
    And,
    /// Keeps the cells of either pattern, as `Or` does, but cells in equal states cancel out.
    Xor,
    /// Keeps the first pattern's cells where the second has none.
    Minus,
}

impl Mix {
    fn of_rows(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Or => a | b,
            Self::And => a & b,
            Self::Xor => a ^ b,
            Self::Minus => a & !b,
        }
    }

    fn of_states(self, a: u8, b: u8) -> u8 {
        match self {
            Self::Xor if a == b => 0,
            Self::Or | Self::Xor if b != 0 => b,
            Self::And if b == 0 => 0,
            Self::Minus if b != 0 => 0,
            _ => a,
        }
    }

    /// The answer, if it can be had without looking inside the squares.
    fn shortcut<'s>(self, a: Id<'s>, b: Id<'s>) -> Option<Id<'s>> {
        match self {
            Self::Or | Self::And if a == b => Some(a),
            Self::Xor | Self::Minus if a == b => Some(Id::EMPTY),
            Self::Or | Self::Xor | Self::Minus if b.is_empty() => Some(a),
            Self::Or | Self::Xor if a.is_empty() => Some(b),
            _ if a.is_empty() || b.is_empty() => Some(Id::EMPTY),
            _ => None,
        }
    }
}

struct Mixer<'s> {
    how: Mix,
    layout: Layout,
    known: AHashMap<[Id<'s>; 2], Id<'s>>,
}

impl<'s> Mixer<'s> {
    fn mix(&mut self, builder: &mut Builder<'s>, a: Id<'s>, b: Id<'s>, level: Level) -> Result<Id<'s>> {
        if let Some(id) = self.how.shortcut(a, b).or_else(|| self.known.get(&[a, b]).copied()) {
            return Ok(id);
        }
        let arena = builder.arena();
        let id = if level == self.layout.leaf_level() {
            self.mix_leaves(builder, a, b)?
        } else {
            let mut children = arena.children(a);
            for (child, other) in children.iter_mut().zip(arena.children(b)) {
                *child = self.mix(builder, *child, other, level - 1)?;
            }
            builder.node(children)?
        };
        self.known.insert([a, b], id);
        Ok(id)
    }

    fn mix_leaves(&self, builder: &mut Builder<'s>, a: Id<'s>, b: Id<'s>) -> Result<Id<'s>> {
        let arena = builder.arena();
        match self.layout {
            Layout::Bits => {
                let (first, second) = (arena.leaf(a), arena.leaf(b));
                builder.leaf(&std::array::from_fn(|y| self.how.of_rows(first[y], second[y])))
            }
            Layout::Bytes => {
                let (first, second) = (states(arena.byte_leaf(a)), states(arena.byte_leaf(b)));
                builder.byte_leaf(&byte_leaf::from_fn(|x, y| self.how.of_states(first[y][x], second[y][x])))
            }
        }
    }
}

impl Plane {
    /// Combines this tree's cells with another's. The result keeps this tree's grid, so what is unchanged keeps its
    /// nodes and their results. It has leaves of bytes if either tree does.
    pub fn mixed(&self, builder: &mut Builder, how: Mix, other: &Self) -> Result<Self> {
        if self.layout() != other.layout() {
            let other = other.in_layout(builder, Layout::Bytes)?;
            return self.in_layout(builder, Layout::Bytes)?.mixed(builder, how, &other);
        }
        let mut own = self.square_in(builder)?;
        let can_spread = matches!(how, Mix::Or | Mix::Xor) && !other.is_empty();
        if can_spread {
            if self.is_empty() {
                return other.copied_to(builder);
            }
            let both = own.rect().union(&other.rect());
            own = own.padded(builder, level_for(both.longer_side()) + 1)?;
        }
        let other = other.cut(builder, &own.origin, own.level)?;
        let mut mixer = Mixer { how, layout: own.layout, known: AHashMap::new() };
        own.id = with_stack(own.level, || mixer.mix(builder, own.id, other.id, own.level))?;
        own.into_plane(builder)
    }

    /// Returns this tree with every cell that `shape` has put in `state`.
    pub fn painted(&self, builder: &mut Builder, shape: &Self, state: u8) -> Result<Self> {
        match state {
            0 => self.mixed(builder, Mix::Minus, shape),
            1 => self.mixed(builder, Mix::Or, shape),
            _ => {
                let shape = shape.restated(builder, Layout::Bytes, |_| state)?;
                self.mixed(builder, Mix::Or, &shape)
            }
        }
    }

    /// A rectangle of live cells: the overlap of two solid squares that start in opposite corners.
    pub fn solid(builder: &mut Builder, rect: &Rect) -> Result<Self> {
        let level = level_for(rect.longer_side());
        let mut id = builder.leaf(&[u32::MAX; LEAF_SIDE])?;
        for _ in Layout::Bits.leaf_level()..level {
            id = builder.node([id; 4])?;
        }
        let from_first_corner =
            Square { id, level, origin: rect.first(), layout: Layout::Bits }.pinned(builder);
        let to_last_corner = from_first_corner.moved(&(&rect.size() - &Point::diagonal(level)));
        from_first_corner.mixed(builder, Mix::And, &to_last_corner)
    }

    /// Returns the cells of an area, and perhaps some round it, in the builder's store. The rest of the tree is not read.
    pub fn copied_round(&self, builder: &mut Builder, area: &Rect) -> Result<Self> {
        let mut copy = Self::empty(builder.store());
        for part in self.parts_over(area) {
            copy = copy.mixed(builder, Mix::Or, &part)?;
        }
        Ok(copy)
    }

    /// The cells inside `rect`.
    pub fn cropped(&self, builder: &mut Builder, rect: &Rect) -> Result<Self> {
        let solid = Self::solid(builder, rect)?;
        self.mixed(builder, Mix::And, &solid)
    }

    /// The cells outside `rect`.
    pub fn cleared(&self, builder: &mut Builder, rect: &Rect) -> Result<Self> {
        let solid = Self::solid(builder, rect)?;
        self.mixed(builder, Mix::Minus, &solid)
    }

    /// Whether this tree and `other` have the same cells.
    pub fn has_cells_of(&self, builder: &mut Builder, other: &Self) -> Result<bool> {
        if self.is_same_tree(other) {
            return Ok(true);
        }
        Ok(self.extent() == other.extent() && self.mixed(builder, Mix::Xor, other)?.is_empty())
    }
}

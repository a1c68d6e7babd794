//! Shifts, set operations and symmetries. Each visits a distinct node, or a distinct group of
//! neighbours, only once, so it costs by the size of the tree and not by area or population.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};

use super::plane::{Plane, Square};
use super::store::{Builder, Id, LEAF_LEVEL, Quad, quad_at};
use super::with_stack;
use crate::error::Result;
use crate::geom::{Level, Point, Rect, pow2};
use crate::kernel::Leaf;

/// A set operation on the cells of two patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mix {
    Or,
    And,
    Xor,
    /// The first without the second.
    Minus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// Left and right change places.
    FlipX,
    /// Top and bottom change places.
    FlipY,
    Clockwise,
    Anticlockwise,
}

impl Symmetry {
    /// Where a cell goes. The cell (0, 0) stays put.
    pub fn apply(self, Point { x, y }: &Point) -> Point {
        match self {
            Self::FlipX => Point::new(-x, y.clone()),
            Self::FlipY => Point::new(x.clone(), -y),
            Self::Clockwise => Point::new(-y, x.clone()),
            Self::Anticlockwise => Point::new(y.clone(), -x),
        }
    }

    pub fn apply_to_rect(self, rect: &Rect) -> Rect {
        Rect::spanning(&self.apply(&rect.first()), &self.apply(&rect.last()))
    }

    fn apply_to_quad(self, [nw, ne, sw, se]: Quad) -> Quad {
        match self {
            Self::FlipX => [ne, nw, se, sw],
            Self::FlipY => [sw, se, nw, ne],
            Self::Clockwise => [sw, nw, se, ne],
            Self::Anticlockwise => [ne, se, nw, sw],
        }
    }

    fn apply_to_leaf(self, leaf: &Leaf) -> Leaf {
        let mut leaf = if matches!(self, Self::FlipX | Self::FlipY) { *leaf } else { transposed(*leaf) };
        match self {
            Self::FlipX | Self::Clockwise => leaf = leaf.map(u32::reverse_bits),
            Self::FlipY | Self::Anticlockwise => leaf.reverse(),
        }
        leaf
    }
}

/// Swaps the off-diagonal quarters of ever smaller blocks.
fn transposed(mut leaf: Leaf) -> Leaf {
    for (half, west) in
        [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
    {
        for y in (0..32).filter(|y| y & half == 0) {
            let differing = (leaf[y] >> half ^ leaf[y + half]) & west;
            leaf[y] ^= differing << half;
            leaf[y + half] ^= differing;
        }
    }
    leaf
}

/// Cuts a square out of four, at one offset.
struct Window {
    x: BigUint,
    y: BigUint,
    /// Up to this level the offset is 0.
    aligned: u64,
    known: AHashMap<Quad, Id>,
}

impl Window {
    fn cut(&mut self, builder: &mut Builder, quad: Quad, level: Level) -> Result<Id> {
        if u64::from(level) <= self.aligned || quad == [Id::EMPTY; 4] {
            return Ok(quad[0]);
        }
        if let Some(&id) = self.known.get(&quad) {
            return Ok(id);
        }
        let arena = builder.arena();
        let id = if level == LEAF_LEVEL {
            let [x, y] =
                [&self.x, &self.y].map(|offset| offset.iter_u32_digits().next().unwrap_or(0) as usize % 32);
            let leaves = quad.map(|id| arena.leaf(id));
            builder.leaf(&std::array::from_fn(|row| {
                let (half, row) = ((y + row) / 32 * 2, (y + row) % 32);
                ((u64::from(leaves[half][row]) | u64::from(leaves[half + 1][row]) << 32) >> x) as u32
            }))?
        } else {
            let grid = arena.sixteen(quad);
            let [x, y] = [&self.x, &self.y].map(|offset| usize::from(offset.bit(u64::from(level - 1))));
            let mut children = [Id::EMPTY; 4];
            for (i, child) in children.iter_mut().enumerate() {
                *child = self.cut(builder, quad_at(&grid, x + i % 2, y + i / 2), level - 1)?;
            }
            builder.node(children, level)?
        };
        self.known.insert(quad, id);
        Ok(id)
    }
}

fn mix(
    builder: &mut Builder,
    how: Mix,
    pair: (Id, Id),
    level: Level,
    known: &mut AHashMap<(Id, Id), Id>,
) -> Result<Id> {
    let (a, b) = pair;
    match how {
        Mix::Or | Mix::And if a == b => return Ok(a),
        Mix::Xor | Mix::Minus if a == b => return Ok(Id::EMPTY),
        Mix::Or | Mix::Xor | Mix::Minus if b.is_empty() => return Ok(a),
        Mix::Or | Mix::Xor if a.is_empty() => return Ok(b),
        _ if a.is_empty() || b.is_empty() => return Ok(Id::EMPTY),
        _ => {}
    }
    if let Some(&id) = known.get(&pair) {
        return Ok(id);
    }
    let arena = builder.arena();
    let id = if level == LEAF_LEVEL {
        let (a, b) = (arena.leaf(a), arena.leaf(b));
        builder.leaf(&std::array::from_fn(|y| match how {
            Mix::Or => a[y] | b[y],
            Mix::And => a[y] & b[y],
            Mix::Xor => a[y] ^ b[y],
            Mix::Minus => a[y] & !b[y],
        }))?
    } else {
        let mut children = arena.children(a);
        for (child, other) in children.iter_mut().zip(arena.children(b)) {
            *child = mix(builder, how, (*child, other), level - 1, known)?;
        }
        builder.node(children, level)?
    };
    known.insert(pair, id);
    Ok(id)
}

/// Rebuilds a tree, perhaps in another store, perhaps turned or flipped.
struct Copier<'a> {
    from: &'a Plane,
    symmetry: Option<Symmetry>,
    known: AHashMap<Id, Id>,
}

impl Copier<'_> {
    fn copy(&mut self, builder: &mut Builder, id: Id, level: Level) -> Result<Id> {
        if let Some(&copy) = self.known.get(&id) {
            return Ok(copy);
        }
        let copy = if level == LEAF_LEVEL {
            let leaf = self.from.arena().leaf(id);
            builder.leaf(&self.symmetry.map_or(*leaf, |symmetry| symmetry.apply_to_leaf(leaf)))?
        } else {
            let mut children = self.from.arena().children(id);
            for child in children.iter_mut().filter(|child| !child.is_empty()) {
                *child = self.copy(builder, *child, level - 1)?;
            }
            builder
                .node(self.symmetry.map_or(children, |symmetry| symmetry.apply_to_quad(children)), level)?
        };
        self.known.insert(id, copy);
        Ok(copy)
    }
}

impl Square {
    pub fn rect(&self) -> Rect {
        Rect::new(self.origin.clone(), pow2::<BigUint>(self.level), pow2::<BigUint>(self.level))
    }
}

/// The lowest level that a root can have and be `side` cells wide.
fn level_for(side: &BigUint) -> Level {
    ((side - 1u8).bits() as Level).max(LEAF_LEVEL + 1)
}

impl Plane {
    /// The square of `level` whose top-left cell is `origin`, wherever the tree's own grid lies.
    pub fn cut(&self, builder: &mut Builder, origin: &Point, level: Level) -> Result<Square> {
        let mut own = self.square();
        while own.level < level {
            own = own.grown(builder, 0)?;
        }
        let quad = Plane::pinned(builder, own).quad_at(origin, level);
        let offset = origin - &self.origin;
        let mask = pow2::<BigInt>(level) - 1;
        let [x, y] = [offset.x, offset.y].map(|offset| BigInt::into_parts(offset & &mask).1);
        let aligned = (&x | &y).trailing_zeros().unwrap_or(u64::MAX);
        let mut window = Window { x, y, aligned, known: AHashMap::new() };
        let id = with_stack(level, || window.cut(builder, quad, level))?;
        Ok(Square { id, level, origin: origin.clone() })
    }

    /// The smallest square that holds `area` and shares its top-left cell. Two patterns have the
    /// same shape exactly when these squares of their bounds have the same id.
    pub fn cut_around(&self, builder: &mut Builder, area: &Rect) -> Result<Square> {
        self.cut(builder, &area.first(), level_for(area.longer_side()))
    }

    /// The result keeps this tree's grid, so what is unchanged keeps its nodes and their results.
    pub fn mixed(&self, builder: &mut Builder, how: Mix, other: &Self) -> Result<Self> {
        let mut own = self.square();
        if matches!(how, Mix::Or | Mix::Xor) && !other.is_empty() {
            if self.is_empty() {
                return Ok(other.clone());
            }
            let whole = own.rect().union(&other.square().rect());
            own = own.padded(builder, level_for(whole.longer_side()) + 1)?;
        }
        let other = other.cut(builder, &own.origin, own.level)?;
        own.id =
            with_stack(own.level, || mix(builder, how, (own.id, other.id), own.level, &mut AHashMap::new()))?;
        own.into_plane(builder)
    }

    /// A rectangle of live cells: the overlap of two solid squares that start in opposite corners.
    pub fn solid(builder: &mut Builder, rect: &Rect) -> Result<Self> {
        let level = level_for(rect.longer_side());
        let mut id = builder.leaf(&[u32::MAX; 32])?;
        for level in LEAF_LEVEL + 1..=level {
            id = builder.node([id; 4], level)?;
        }
        let first = Square { id, level, origin: rect.first() }.into_plane(builder)?;
        first.mixed(builder, Mix::And, &first.moved(&(&rect.size() - &Point::diagonal(level))))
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

    /// The pattern in the builder's store, turned or flipped about the cell (0, 0) if asked.
    pub fn copied(&self, builder: &mut Builder, symmetry: Option<Symmetry>) -> Result<Self> {
        let mut copier = Copier { from: self, symmetry, known: AHashMap::new() };
        let id = with_stack(self.level, || copier.copy(builder, self.id(), self.level))?;
        let rect = self.square().rect();
        let origin = symmetry.map_or_else(|| rect.first(), |symmetry| symmetry.apply_to_rect(&rect).first());
        Square { id, level: self.level, origin }.into_plane(builder)
    }

    /// Whether both have the same live cells.
    pub fn has_cells_of(&self, builder: &mut Builder, other: &Self) -> Result<bool> {
        Ok(self.is_same_tree(other)
            || self.census() == other.census() && self.mixed(builder, Mix::Minus, other)?.is_empty())
    }
}

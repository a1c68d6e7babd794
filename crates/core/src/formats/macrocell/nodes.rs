//! Building a file's nodes into the store, and finding them again by their numbers.

use std::array::from_fn;

use super::layout::{LEVEL_8, LEVEL_16, Square8, Square16, States4, root_origin};
use super::parse::Branch;
use crate::error::{Error, Result};
use crate::formats::text::at_line;
use crate::geom::{LIMIT_LOG2, Level};
use crate::kernel::Leaf;
use crate::tree::byte_leaf::{self, BYTE_LEAF_LEVEL};
use crate::tree::{Arena, Builder, Id, LEAF_LEVEL, Layout, Square, each};

/// The highest level that a file's node may have. It is that of the smallest centred root that holds every position
/// within the limit, on both sides of the origin.
const HIGHEST_LEVEL: Level = LIMIT_LOG2 + 2;
/// The lists of small squares may take one part in this many of the cap.
const LISTS_SHARE: usize = 16;
const EMPTY_16: Square16 = [0; 16];

/// A node that has been parsed, and is yet to be built.
#[derive(Clone, Copy)]
pub struct ParsedNode {
    /// Its line in the file, for errors.
    pub line: u64,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub enum Content {
    Cells(Square8),
    States([u8; 4]),
    Branch(Branch),
}

/// A node of the file that has been built. A file can have millions of these, so they are kept to eight bytes.
#[derive(Clone, Copy)]
enum Node<'s> {
    /// A square of the store, from the level of its leaves up.
    Stored { id: Id<'s>, level: u16, has_parent: bool },
    /// A square smaller than a leaf, whose cells wait in `squares_8`, `squares_16` or `states`.
    Listed { index: u32, level: u8, has_parent: bool },
    /// A square smaller than a leaf, whose cells are read from a stored leaf. It starts at `place`, which is one of the
    /// leaf's sixteen squares of 8×8 cells, counted by rows.
    InLeaf { leaf: Id<'s>, level: u8, place: u8 },
}

impl<'s> Node<'s> {
    /// Node 0 is empty space at any level. So is the first item of each list.
    const EMPTY: Self = Self::Listed { index: 0, level: 0, has_parent: true };

    fn listed(index: usize, level: Level) -> Self {
        Self::Listed { index: index as u32, level: level as u8, has_parent: false }
    }

    fn stored(id: Id<'s>, level: Level) -> Self {
        Self::Stored { id, level: level as u16, has_parent: false }
    }

    fn level(self) -> Level {
        match self {
            Self::Stored { level, .. } => level.into(),
            Self::Listed { level, .. } | Self::InLeaf { level, .. } => level.into(),
        }
    }

    fn id(self) -> Id<'s> {
        if let Self::Stored { id, .. } = self { id } else { Id::EMPTY }
    }

    fn index(self) -> usize {
        if let Self::Listed { index, .. } = self { index as usize } else { 0 }
    }
}

/// The nodes of a file that have been built so far.
pub struct Nodes<'s> {
    by_number: Vec<Node<'s>>,
    squares_8: Vec<Square8>,
    squares_16: Vec<Square16>,
    states: Vec<States4>,
    /// Whether the tree has leaves of bits or of bytes. The file's first node settles it.
    layout: Layout,
    /// Whether the lists of small squares have taken their share of the cap. If so, a square leaves its list once it is
    /// part of a leaf.
    is_thrifty: bool,
}

impl<'s> Nodes<'s> {
    pub fn new() -> Self {
        Self {
            by_number: vec![Node::EMPTY],
            squares_8: vec![0],
            squares_16: vec![EMPTY_16],
            states: vec![States4::default()],
            layout: Layout::Bits,
            is_thrifty: false,
        }
    }

    pub fn add_batch(&mut self, batch: &[ParsedNode], builder: &mut Builder<'s>) -> Result<()> {
        for node in batch {
            let added = match node.content {
                Content::Cells(cells) => self.add_cells(cells, builder),
                Content::States(states) => self.add_states(states),
                Content::Branch(branch) => self.add_branch(branch, builder),
            };
            added.map_err(|error| at_line(error, node.line))?;
        }
        let listed = size_of_val(&self.squares_8[..]) + size_of_val(&self.squares_16[..]);
        self.is_thrifty = listed > builder.usage().limit / LISTS_SHARE;
        // What a list has in reserve is never touched, and so takes no memory.
        builder.reserve(listed + size_of_val(&self.by_number[..]) + size_of_val(&self.states[..]))
    }

    fn add_cells(&mut self, cells: Square8, builder: &mut Builder<'s>) -> Result<()> {
        let node = if self.layout == Layout::Bytes {
            let leaf = byte_leaf::from_fn(|x, y| (cells >> (8 * y + x) & 1) as u8);
            Node::stored(builder.byte_leaf(&leaf)?, LEVEL_8)
        } else {
            self.squares_8.push(cells);
            Node::listed(self.squares_8.len() - 1, LEVEL_8)
        };
        self.by_number.push(node);
        Ok(())
    }

    fn add_states(&mut self, [nw, ne, sw, se]: [u8; 4]) -> Result<()> {
        if self.layout == Layout::Bits && self.by_number.len() > 1 {
            return Err(Error::Invalid("a leaf of four states follows leaves of 8 by 8 cells".into()));
        }
        self.layout = Layout::Bytes;
        self.by_number.push(Node::listed(self.states.len(), 1));
        self.states.push([[nw, ne, 0, 0], [sw, se, 0, 0], [0; 4], [0; 4]]);
        Ok(())
    }

    /// The state in column `x` and row `y` of four quarters that are `half` cells wide.
    fn state_among(&self, quarters: [Node; 4], half: usize, x: usize, y: usize) -> u8 {
        self.states[quarters[y / half * 2 + x / half].index()][y % half][x % half]
    }

    fn add_branch(&mut self, Branch { level, children }: Branch, builder: &mut Builder<'s>) -> Result<()> {
        if level == 0 || level > HIGHEST_LEVEL {
            return Err(Error::Invalid(format!("level {level} is outside the limits, 1 to {HIGHEST_LEVEL}")));
        }
        let mut quarters = [Node::EMPTY; 4];
        for (quarter, number) in quarters.iter_mut().zip(children) {
            *quarter = self.adopt(number, level)?;
        }
        let arena = builder.arena();
        let node = match (self.layout, level) {
            (Layout::Bytes, 2) => {
                self.states.push(from_fn(|y| from_fn(|x| self.state_among(quarters, 2, x, y))));
                Node::listed(self.states.len() - 1, level)
            }
            (Layout::Bytes, BYTE_LEAF_LEVEL) => {
                let leaf = byte_leaf::from_fn(|x, y| self.state_among(quarters, 4, x, y));
                Node::stored(builder.byte_leaf(&leaf)?, level)
            }
            // It can have no children, so it is empty.
            (Layout::Bits, ..=LEVEL_8) => Node::listed(0, level),
            (Layout::Bits, LEVEL_16) => {
                self.squares_16.push(join_8s(each(&quarters, |node| self.square_8(arena, *node))));
                Node::listed(self.squares_16.len() - 1, level)
            }
            (Layout::Bits, LEAF_LEVEL) => {
                let leaf = builder.leaf(&join_16s(each(&quarters, |node| self.square_16(arena, *node))))?;
                if self.is_thrifty {
                    self.unlist_parts_of(arena, leaf);
                }
                Node::stored(leaf, level)
            }
            _ => Node::stored(builder.node(each(&quarters, |node| node.id()))?, level),
        };
        self.by_number.push(node);
        Ok(())
    }

    /// Checks that a node can be a child at this level, and marks it as one.
    #[inline(always)]
    fn adopt(&mut self, number: u32, parent_level: Level) -> Result<Node<'s>> {
        let Some(child) = self.by_number.get_mut(number as usize) else {
            return Err(Error::Invalid(format!("node {number} is used before it is defined")));
        };
        // Not `||`, because a branch on whether a child is empty could not be predicted.
        let fits = (number == 0) | (child.level() + 1 == parent_level);
        if !fits {
            return Err(Error::Invalid(format!(
                "a node of level {parent_level} has node {number}, of level {}, as a child",
                child.level()
            )));
        }
        if let Node::Stored { has_parent, .. } | Node::Listed { has_parent, .. } = child {
            *has_parent = true;
        }
        Ok(*child)
    }

    fn square_8(&self, arena: Arena<'s>, node: Node<'s>) -> Square8 {
        let Node::InLeaf { leaf, place, .. } = node else { return self.squares_8[node.index()] };
        Square8::from_le_bytes(from_fn(|y| row_from(arena.leaf(leaf), place, y) as u8))
    }

    fn square_16(&self, arena: Arena<'s>, node: Node<'s>) -> Square16 {
        let Node::InLeaf { leaf, place, .. } = node else { return self.squares_16[node.index()] };
        from_fn(|y| row_from(arena.leaf(leaf), place, y) as u16)
    }

    /// Takes the small squares that are part of `leaf` off their lists, so that they are read from the leaf from now
    /// on. A file usually gives a leaf's new parts just before it, so only the ends of the lists are searched.
    fn unlist_parts_of(&mut self, arena: Arena<'s>, leaf: Id<'s>) {
        for number in (1..self.by_number.len()).rev() {
            let node = self.by_number[number];
            let Node::Listed { index: 1.., level, has_parent: true } = node else { return };
            let at = |place: u8| Node::InLeaf { leaf, level, place };
            let is_16 = node.level() == LEVEL_16;
            let part = if is_16 {
                [0, 2, 8, 10]
                    .map(at)
                    .into_iter()
                    .find(|part| self.square_16(arena, *part) == self.square_16(arena, node))
            } else {
                (0..16).map(at).find(|part| self.square_8(arena, *part) == self.square_8(arena, node))
            };
            let Some(part) = part else { return };
            self.by_number[number] = part;
            if is_16 {
                self.squares_16.pop();
            } else {
                self.squares_8.pop();
            }
        }
    }

    /// Whether any node but the root is no other's child.
    pub fn has_orphans(&self) -> bool {
        let is_orphan = |node: &Node| {
            matches!(node, Node::Stored { has_parent: false, .. } | Node::Listed { has_parent: false, .. })
        };
        self.by_number[..self.by_number.len() - 1].iter().any(is_orphan)
    }

    /// Returns the file's root, which is its last node. A root that is smaller than a leaf is put in the corner of one.
    pub fn root(&self, builder: &mut Builder<'s>) -> Result<Square<'s>> {
        let node = self.by_number[self.by_number.len() - 1];
        // A file with no nodes leaves node 0, which has no level of its own.
        let level = node.level().max(1);
        let arena = builder.arena();
        let mut in_corner = |square| builder.leaf(&join_16s([square, EMPTY_16, EMPTY_16, EMPTY_16]));
        let id = match (self.layout, level) {
            (Layout::Bits, ..=LEVEL_8) => in_corner(join_8s([self.square_8(arena, node), 0, 0, 0]))?,
            (Layout::Bits, LEVEL_16) => in_corner(self.square_16(arena, node))?,
            (Layout::Bytes, ..BYTE_LEAF_LEVEL) => {
                let quarters = [node, Node::EMPTY, Node::EMPTY, Node::EMPTY];
                builder.byte_leaf(&byte_leaf::from_fn(|x, y| self.state_among(quarters, 4, x, y)))?
            }
            _ => node.id(),
        };
        Ok(Square {
            id,
            level: level.max(self.layout.leaf_level()),
            origin: root_origin(level),
            layout: self.layout,
        })
    }
}

/// Row `y` of the cells that start at one of a leaf's sixteen places.
fn row_from(leaf: &Leaf, place: u8, y: usize) -> u32 {
    leaf[usize::from(place / 4 * 8) + y] >> (place % 4 * 8)
}

fn join_8s(quarters: [Square8; 4]) -> Square16 {
    let quarters = each(&quarters, |quarter| quarter.to_le_bytes());
    from_fn(|y| {
        let west = y / 8 * 2;
        u16::from_le_bytes([quarters[west][y % 8], quarters[west + 1][y % 8]])
    })
}

fn join_16s(quarters: [Square16; 4]) -> Leaf {
    let side_by_side =
        |west: &Square16, east: &Square16| from_fn(|y| u32::from(west[y]) | (u32::from(east[y]) << 16));
    let [nw, ne, sw, se] = &quarters;
    bytemuck::cast::<[[u32; 16]; 2], _>([side_by_side(nw, ne), side_by_side(sw, se)])
}

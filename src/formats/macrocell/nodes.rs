//! Building a file's nodes into the store, and finding them again by their numbers.

use std::array::from_fn;

use super::layout::{LEVEL_8, LEVEL_16, Square8, Square16, States4, root_origin};
use super::parse::Branch;
use crate::error::{Error, Result};
use crate::formats::text::at_line;
use crate::geom::{LIMIT_LOG2, Level};
use crate::kernel::Leaf;
use crate::tree::byte_leaf::{self, BYTE_LEAF_LEVEL};
use crate::tree::{Builder, Id, LEAF_LEVEL, Layout, Square, each};

/// The smallest centred root that holds every position within the limit, on both sides of the origin.
const HIGHEST_LEVEL: Level = LIMIT_LOG2 + 2;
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

#[derive(Clone, Copy, Default)]
struct Node<'s> {
    /// Its square, from the level of the store's leaves up.
    id: Id<'s>,
    /// Below that level, where its cells wait in `squares_8`, `squares_16` or `states`.
    index: u32,
    level: u16,
    has_parent: bool,
}

/// The nodes so far. The first item of each list is empty space, which node 0 is at any level.
pub struct Nodes<'s> {
    by_number: Vec<Node<'s>>,
    squares_8: Vec<Square8>,
    squares_16: Vec<Square16>,
    states: Vec<States4>,
    /// The first node settles it.
    layout: Layout,
}

impl<'s> Nodes<'s> {
    pub fn new() -> Self {
        Self {
            by_number: vec![Node::default()],
            squares_8: vec![0],
            squares_16: vec![EMPTY_16],
            states: vec![States4::default()],
            layout: Layout::Bits,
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
        builder.reserve(self.bytes())
    }

    fn bytes(&self) -> usize {
        size_of::<Node>() * self.by_number.capacity()
            + size_of::<Square8>() * self.squares_8.capacity()
            + size_of::<Square16>() * self.squares_16.capacity()
            + size_of::<States4>() * self.states.capacity()
    }

    fn add_cells(&mut self, cells: Square8, builder: &mut Builder<'s>) -> Result<()> {
        let mut node = Node { level: LEVEL_8 as u16, ..Node::default() };
        if self.layout == Layout::Bytes {
            node.id = builder.byte_leaf(&byte_leaf::from_fn(|x, y| (cells >> (8 * y + x) & 1) as u8))?;
        } else {
            node.index = self.squares_8.len() as u32;
            self.squares_8.push(cells);
        }
        self.by_number.push(node);
        Ok(())
    }

    fn add_states(&mut self, [nw, ne, sw, se]: [u8; 4]) -> Result<()> {
        if self.layout == Layout::Bits && self.by_number.len() > 1 {
            return Err(Error::Invalid("a leaf of four states follows leaves of 8 by 8 cells".into()));
        }
        self.layout = Layout::Bytes;
        self.by_number.push(Node { index: self.states.len() as u32, level: 1, ..Node::default() });
        self.states.push([[nw, ne, 0, 0], [sw, se, 0, 0], [0; 4], [0; 4]]);
        Ok(())
    }

    /// The state in column `x` and row `y` of four quarters that are `half` cells wide.
    fn state_among(&self, quarters: [u32; 4], half: usize, x: usize, y: usize) -> u8 {
        self.states[quarters[y / half * 2 + x / half] as usize][y % half][x % half]
    }

    fn add_branch(&mut self, Branch { level, children }: Branch, builder: &mut Builder<'s>) -> Result<()> {
        if level == 0 || level > HIGHEST_LEVEL {
            return Err(Error::Invalid(format!("level {level} is outside the limits, 1 to {HIGHEST_LEVEL}")));
        }
        let mut ids = [Id::EMPTY; 4];
        let mut indices = [0; 4];
        for (quarter, number) in children.into_iter().enumerate() {
            let child = self.adopt(number, level)?;
            ids[quarter] = child.id;
            indices[quarter] = child.index;
        }
        let mut node = Node { level: level as u16, ..Node::default() };
        match (self.layout, level) {
            (Layout::Bytes, 2) => {
                node.index = self.states.len() as u32;
                self.states.push(from_fn(|y| from_fn(|x| self.state_among(indices, 2, x, y))));
            }
            (Layout::Bytes, BYTE_LEAF_LEVEL) => {
                node.id =
                    builder.byte_leaf(&byte_leaf::from_fn(|x, y| self.state_among(indices, 4, x, y)))?;
            }
            // It can have no children, so it is empty.
            (Layout::Bits, ..=LEVEL_8) => {}
            (Layout::Bits, LEVEL_16) => {
                node.index = self.squares_16.len() as u32;
                self.squares_16.push(self.join_8s(indices));
            }
            (Layout::Bits, LEAF_LEVEL) => {
                let quarters = each(&indices, |index| self.squares_16[*index as usize]);
                node.id = builder.leaf(&join_16s(quarters))?;
            }
            _ => node.id = builder.node(ids)?,
        }
        self.by_number.push(node);
        Ok(())
    }

    /// Checks that a node can be a child at this level, and marks it as one.
    #[inline(always)]
    fn adopt(&mut self, number: u32, parent_level: Level) -> Result<&Node<'s>> {
        let Some(child) = self.by_number.get_mut(number as usize) else {
            return Err(Error::Invalid(format!("node {number} is used before it is defined")));
        };
        // Not `||`, because a branch on whether a child is empty could not be predicted.
        let fits = (number == 0) | (Level::from(child.level) + 1 == parent_level);
        if !fits {
            return Err(Error::Invalid(format!(
                "a node of level {parent_level} has node {number}, of level {}, as a child",
                child.level
            )));
        }
        child.has_parent = true;
        Ok(child)
    }

    fn join_8s(&self, indices: [u32; 4]) -> Square16 {
        let quarters = each(&indices, |index| self.squares_8[*index as usize].to_le_bytes());
        from_fn(|y| {
            let west = y / 8 * 2;
            u16::from_le_bytes([quarters[west][y % 8], quarters[west + 1][y % 8]])
        })
    }

    /// Whether any node but the root is no other's child.
    pub fn has_orphans(&self) -> bool {
        match self.by_number.as_slice() {
            [_empty, between @ .., _root] => between.iter().any(|node| !node.has_parent),
            _ => false,
        }
    }

    /// The last node, in the corner of a leaf if it is smaller than one.
    pub fn root(&self, builder: &mut Builder<'s>) -> Result<Square<'s>> {
        let node = self.by_number[self.by_number.len() - 1];
        // A file with no nodes leaves node 0, which has no level of its own.
        let level = Level::from(node.level).max(1);
        let mut in_corner = |square| builder.leaf(&join_16s([square, EMPTY_16, EMPTY_16, EMPTY_16]));
        let id = match (self.layout, level) {
            (Layout::Bits, ..=LEVEL_8) => in_corner(self.join_8s([node.index, 0, 0, 0]))?,
            (Layout::Bits, LEVEL_16) => in_corner(self.squares_16[node.index as usize])?,
            (Layout::Bytes, ..BYTE_LEAF_LEVEL) => builder
                .byte_leaf(&byte_leaf::from_fn(|x, y| self.state_among([node.index, 0, 0, 0], 4, x, y)))?,
            _ => node.id,
        };
        Ok(Square {
            id,
            level: level.max(self.layout.leaf_level()),
            origin: root_origin(level),
            layout: self.layout,
        })
    }
}

fn join_16s(quarters: [Square16; 4]) -> Leaf {
    let side_by_side =
        |west: &Square16, east: &Square16| from_fn(|y| u32::from(west[y]) | (u32::from(east[y]) << 16));
    let [nw, ne, sw, se] = &quarters;
    bytemuck::cast::<[[u32; 16]; 2], _>([side_by_side(nw, ne), side_by_side(sw, se)])
}

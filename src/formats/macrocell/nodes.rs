//! Building a file's nodes into the store, and finding them again by their numbers.

use super::layout::{LEVEL_8, LEVEL_16, Square8, Square16, join_small, root_origin};
use super::parse::Branch;
use crate::error::{Error, Result};
use crate::formats::text::at_line;
use crate::geom::{LIMIT_LOG2, Level};
use crate::kernel::Leaf;
use crate::tree::{Builder, Id, LEAF_LEVEL, Square, each};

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
    Cells { cells: Square8, level: Level },
    Branch(Branch),
}

#[derive(Clone, Copy, Default)]
struct Node<'s> {
    /// Its square, from the level of the store's leaves up.
    id: Id<'s>,
    /// Below that level, where its cells wait in `squares_8` or `squares_16`.
    index: u32,
    level: u16,
    has_parent: bool,
}

/// The nodes so far. The first item of each list is empty space, which node 0 is at any level.
pub struct Nodes<'s> {
    by_number: Vec<Node<'s>>,
    squares_8: Vec<Square8>,
    squares_16: Vec<Square16>,
}

impl<'s> Nodes<'s> {
    pub fn new() -> Self {
        Self { by_number: vec![Node::default()], squares_8: vec![0], squares_16: vec![EMPTY_16] }
    }

    pub fn add_batch(&mut self, batch: &[ParsedNode], builder: &mut Builder<'s>) -> Result<()> {
        for node in batch {
            match node.content {
                Content::Cells { cells, level } => self.add_cells(cells, level),
                Content::Branch(branch) => {
                    self.add_branch(branch, builder).map_err(|error| at_line(error, node.line))?
                }
            }
        }
        builder.reserve(self.bytes())
    }

    fn bytes(&self) -> usize {
        size_of::<Node>() * self.by_number.capacity()
            + size_of::<Square8>() * self.squares_8.capacity()
            + size_of::<Square16>() * self.squares_16.capacity()
    }

    fn add_cells(&mut self, cells: Square8, level: Level) {
        let index = self.squares_8.len() as u32;
        self.by_number.push(Node { index, level: level as u16, ..Node::default() });
        self.squares_8.push(cells);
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
        match level {
            ..=LEVEL_8 => {
                let quarters = indices.map(|index| self.squares_8[index as usize]);
                self.add_cells(join_small(quarters, level), level);
                return Ok(());
            }
            LEVEL_16 => {
                node.index = self.squares_16.len() as u32;
                self.squares_16.push(self.join_8s(indices));
            }
            LEAF_LEVEL => {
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
        std::array::from_fn(|y| {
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
        let id = match level {
            ..=LEVEL_8 => in_corner(self.join_8s([node.index, 0, 0, 0]))?,
            LEVEL_16 => in_corner(self.squares_16[node.index as usize])?,
            _ => node.id,
        };
        Ok(Square { id, level: level.max(LEAF_LEVEL), origin: root_origin(level) })
    }
}

fn join_16s(quarters: [Square16; 4]) -> Leaf {
    let side_by_side = |west: &Square16, east: &Square16| {
        std::array::from_fn(|y| u32::from(west[y]) | (u32::from(east[y]) << 16))
    };
    let [nw, ne, sw, se] = &quarters;
    bytemuck::cast::<[[u32; 16]; 2], _>([side_by_side(nw, ne), side_by_side(sw, se)])
}

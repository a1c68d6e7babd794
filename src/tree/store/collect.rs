//! Choosing what survives a collection.

use super::blocks::{Kind, Marks};
use super::node::{Arena, Id, LEAF_LEVEL, MOST_USES};
use crate::control::Control;
use crate::error::Result;
use crate::geom::Level;

pub struct Marker<'a> {
    arena: &'a Arena,
    pub marks: Marks,
    stack: Vec<Id>,
}

impl<'a> Marker<'a> {
    pub fn new(arena: &'a Arena, blocks: usize) -> Self {
        Self { arena, marks: Marks::new(blocks), stack: Vec::new() }
    }

    pub fn square(&mut self, id: Id, level: Level) {
        if level == LEAF_LEVEL {
            self.marks.insert(id, Kind::Leaf);
        } else {
            self.node(id);
        }
    }

    /// Marks a node and everything under it.
    fn node(&mut self, id: Id) {
        if self.marks.insert(id, Kind::Node) {
            self.stack.push(id);
        }
        while let Some(id) = self.stack.pop() {
            let node = self.arena.node(id);
            let kind = if node.level() == LEAF_LEVEL + 1 { Kind::Leaf } else { Kind::Node };
            for child in node.children {
                if self.marks.insert(child, kind) && kind == Kind::Node {
                    self.arena.prefetch_node(child);
                    self.stack.push(child);
                }
            }
        }
    }

    /// Marks a node, its results, and everything under them.
    pub fn node_and_results(&mut self, id: Id) {
        self.node(id);
        let node = self.arena.node(id);
        for result in node.results().into_iter().flatten() {
            self.square(result, node.level() - 1);
        }
    }

    /// Marks the results most worth keeping, until the marks cover `budget` units: those that
    /// were used most often lately, since they are the likeliest to be used again.
    pub fn best_results(&mut self, all: &Marks, budget: usize, control: &Control) -> Result<()> {
        let mut least = MOST_USES + 1;
        while least > 0 {
            let uses = least / 2..least;
            least = uses.start;
            for id in all.nodes().filter(|id| uses.contains(&self.arena.node(*id).uses())) {
                if self.marks.units >= budget {
                    return Ok(());
                }
                control.check()?;
                if least > 0 || self.marks.contains(id) {
                    self.node_and_results(id);
                }
            }
        }
        Ok(())
    }
}

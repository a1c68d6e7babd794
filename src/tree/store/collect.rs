//! Choosing what survives a collection.

use super::arena::Arena;
use super::id::{Id, Key, SquareKind};
use super::marks::Marks;
use super::node::{MOST_USES, Node};
use crate::control::Control;
use crate::error::Result;

pub struct Marker<'s> {
    arena: Arena<'s>,
    marks: Marks,
    /// Marked nodes whose children are still to be marked.
    open: Vec<Key>,
}

impl<'s> Marker<'s> {
    /// # Safety
    /// Every key given to the marker must name a square that is in the arena.
    pub unsafe fn new(arena: Arena<'s>, blocks: usize) -> Self {
        Self { arena, marks: Marks::new(blocks), open: Vec::new() }
    }

    fn node(&self, key: Key) -> &'s Node {
        // SAFETY: the key is one that the marker was given, or a child or a result of one.
        self.arena.node(unsafe { Id::new(key) })
    }

    /// Marks a square and everything under it.
    pub fn mark_tree(&mut self, key: Key) {
        self.mark(key);
        while let Some(key) = self.open.pop() {
            for child in self.node(key).children {
                self.mark(child);
            }
        }
    }

    #[inline(always)]
    fn mark(&mut self, key: Key) {
        if self.marks.insert(key) && key.kind() == SquareKind::Node {
            self.arena.prefetch_node_at(key);
            self.open.push(key);
        }
    }

    /// Marks a square, its results if it is a node, and everything under them.
    pub fn mark_with_results(&mut self, key: Key) {
        self.mark_tree(key);
        if key.kind() == SquareKind::Node {
            for result in self.node(key).results().into_iter().flatten() {
                self.mark_tree(result);
            }
        }
    }

    /// Marks the results most worth keeping, until the marks cover `budget` units. Those that were used
    /// most often lately are the likeliest to be used again, so it takes them in bands: 8 to 15 uses,
    /// 4 to 7, 2 to 3, 1, and last the unused results of nodes that survive anyway.
    pub fn mark_best_results(&mut self, all: &Marks, budget: usize, control: &Control) -> Result<()> {
        let mut band_end = MOST_USES + 1;
        while band_end > 0 {
            let band = band_end / 2..band_end;
            for key in all.nodes() {
                if !band.contains(&self.node(key).uses()) {
                    continue;
                }
                if self.marks.units() >= budget {
                    return Ok(());
                }
                control.check()?;
                if band.start > 0 || self.marks.contains(key) {
                    self.mark_with_results(key);
                }
            }
            band_end = band.start;
        }
        Ok(())
    }

    /// The survivors, each of which has now forgotten those of its results that are not among them.
    pub fn finish(self) -> Marks {
        for key in self.marks.nodes() {
            self.node(key).age(|result| self.marks.contains(result));
        }
        self.marks
    }
}

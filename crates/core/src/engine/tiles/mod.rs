//! The direct path, on whichever kind of tiles the rule needs.

mod bit_edges;
mod bit_pass;
mod bit_tile;
mod bits;
mod bounds_cache;
mod byte_edges;
pub mod bytes;

use bits::BitTiles;
use bytes::ByteTiles;

use super::compiled::{AnyKernel, Compiled};
use super::threads::Threads;
use crate::error::Result;
use crate::geom::Level;
use crate::rule::{Law, Rule};
use crate::tree::{Builder, Extent, LEAF_LEVEL, Layout, Plane};

/// The deepest tree whose cells' positions fit the tiles' coordinates, with room to travel.
pub const HIGHEST_LEVEL: Level = 60;

/// Longer steps than this go through the memo, or on a bounded grid are made of the longest passes.
pub const LONGEST_SMALL_STEP: usize = 128;

pub enum Tiles {
    Bits(BitTiles),
    Bytes(ByteTiles),
}

/// Makes the same call on either kind of tiles.
macro_rules! either {
    ($direct:expr, $tiles:ident => $call:expr) => {
        match $direct {
            Tiles::Bits($tiles) => $call,
            Tiles::Bytes($tiles) => $call,
        }
    };
}

impl Tiles {
    /// Lays a tree out as the kind of tiles that suits it. On a bounded grid, the tree must start at the grid's corner.
    pub fn new(plane: &Plane, rule: &Rule) -> Self {
        match plane.layout() {
            Layout::Bits => Self::Bits(BitTiles::new(plane, rule.grid())),
            Layout::Bytes => Self::Bytes(ByteTiles::new(plane, rule)),
        }
    }

    /// Whether a pattern can be laid out in at most `most_tiles` tiles and `most_bytes` bytes.
    pub fn would_fit(plane: &Plane, law: &Law, most_tiles: usize, most_bytes: usize) -> bool {
        let (level, tile_bytes) = match plane.layout() {
            Layout::Bits => (LEAF_LEVEL, bits::TILE_BYTES),
            Layout::Bytes => (ByteTiles::tile_level(law), ByteTiles::tile_bytes(ByteTiles::tile_level(law))),
        };
        plane.level() <= HIGHEST_LEVEL
            && plane.count_squares(level, most_tiles.min(most_bytes / tile_bytes)).is_some()
    }

    /// The most generations that one pass can take.
    pub fn longest_pass(&self) -> usize {
        match self {
            Self::Bits(tiles) => tiles.longest_pass(),
            Self::Bytes(_) => 1,
        }
    }

    /// Returns the longest pass that divides a step of `count` generations exactly. Passes are equal so that tiles can
    /// sleep.
    pub fn stride_for(&self, count: usize) -> usize {
        (1..=self.longest_pass()).rev().find(|stride| count.is_multiple_of(*stride)).unwrap_or(1)
    }

    pub fn pass(&mut self, compiled: &Compiled, generations: usize, odd: bool, threads: &Threads) {
        match (self, &compiled.kernel) {
            (Self::Bits(tiles), AnyKernel::Bits(kernel)) => tiles.pass(kernel, generations, odd, threads),
            (Self::Bytes(laid_out), AnyKernel::Bytes(kernel)) => laid_out.pass(kernel, odd, threads),
            _ => unreachable!("a pattern's cells are in its rule's layout"),
        }
    }

    pub fn bytes(&self) -> usize {
        either!(self, tiles => tiles.bytes())
    }

    /// Whether so many tiles have been added that the cells should be laid out anew. Tiles are never removed, so
    /// spaceships leave trails of empty ones.
    pub fn is_overgrown(&self) -> bool {
        either!(self, tiles => tiles.is_overgrown())
    }

    pub fn population(&self) -> u64 {
        either!(self, tiles => tiles.population())
    }

    /// Returns a hash of the cells. Equal cells have equal hashes, provided that their tiles have the same origin.
    pub fn fingerprint(&self) -> u64 {
        either!(self, tiles => tiles.fingerprint())
    }

    pub fn extent(&mut self) -> Extent {
        either!(self, tiles => tiles.extent())
    }

    pub fn to_plane(&self, builder: &mut Builder) -> Result<Plane> {
        either!(self, tiles => tiles.to_plane(builder))
    }
}

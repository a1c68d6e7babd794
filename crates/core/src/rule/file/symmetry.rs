//! The neighbourhoods of a `@TABLE`, and the rearrangements of them that one of its lines stands for.

use crate::rule::law::neighbourhood::CENTRE;

/// A table's name for each neighbourhood, and the places of a line's inputs: the centre, and then the ring.
const NEIGHBOURHOODS: [(&str, &[usize]); 4] = [
    ("vonNeumann", &[CENTRE, 1, 5, 7, 3]),
    ("Moore", &[CENTRE, 1, 2, 5, 8, 7, 6, 3, 0]),
    ("hexagonal", &[CENTRE, 1, 5, 8, 7, 3, 0]),
    ("oneDimensional", &[CENTRE, 3, 5]),
];

pub fn places_of(neighbourhood: &str) -> Option<&'static [usize]> {
    NEIGHBOURHOODS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(neighbourhood))
        .map(|(_, places)| *places)
}

#[derive(Clone, Copy)]
pub enum Symmetry {
    /// The ring is turned in this many equal steps, and perhaps mirrored east to west.
    Turns {
        count: usize,
        mirrors: bool,
    },
    AnyOrder,
}

impl Symmetry {
    /// Returns the symmetry called `name` for a ring of `ring` neighbours, or `None` if that ring has no such symmetry.
    pub fn named(name: &str, ring: usize) -> Option<Self> {
        let (count, mirrors) = match (name.to_ascii_lowercase().as_str(), ring) {
            ("permute", _) => return Some(Self::AnyOrder),
            ("none", _) => (1, false),
            ("reflect_horizontal", 4 | 8) => (1, true),
            ("reflect", 2) | ("rotate2", 6) => (2, false),
            ("rotate3", 6) => (3, false),
            ("rotate4", 4 | 8) => (4, false),
            ("rotate4reflect", 4 | 8) => (4, true),
            ("rotate6", 6) | ("rotate8", 8) => (ring, false),
            ("rotate6reflect", 6) | ("rotate8reflect", 8) => (ring, true),
            _ => return None,
        };
        Some(Self::Turns { count, mirrors })
    }

    /// Calls `visit` with each distinct rearrangement of a ring, until it fails.
    pub fn each_image<E>(
        self,
        ring: &[u32],
        mut visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut image = ring.to_vec();
        let Self::Turns { count, mirrors } = self else {
            image.sort_unstable();
            visit(&image)?;
            while permute(&mut image) {
                visit(&image)?;
            }
            return Ok(());
        };
        let mut images = Vec::new();
        for _ in 0..count {
            image.rotate_left(ring.len() / count);
            images.push(image.clone());
            if mirrors {
                // The first neighbour is to the north, on the mirror.
                let mut mirrored = image.clone();
                mirrored[1..].reverse();
                images.push(mirrored);
            }
        }
        images.sort_unstable();
        images.dedup();
        images.iter().try_for_each(|image| visit(image))
    }
}

/// Moves on to the next order, as a dictionary would list them. Returns false after the last.
fn permute(items: &mut [u32]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = items.iter().rposition(|item| *item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, successor);
    items[pivot + 1..].reverse();
    true
}

//! The small pictures that stand for states close up.

pub type Rgb = [u8; 3];

/// The side of the icons that are drawn here, which is that of the largest in a rule file.
const SIDE: usize = 31;
const WHITE: Rgb = [255; 3];

#[derive(Clone)]
pub struct Icon {
    pub side: usize,
    /// The icon's pixels, by rows.
    pub pixels: Vec<Rgb>,
    /// Whether the icon is grey, and so takes its state's colour.
    pub is_tinted: bool,
}

impl Icon {
    /// A pixel of this colour shows the background.
    pub const CLEAR: Rgb = [0; 3];

    /// Makes an icon of the points at which `is_inside(x, y)` is true, where x and y both run from -1 to 1.
    fn shape(is_inside: impl Fn(f32, f32) -> bool) -> Self {
        let centred = |pixel: usize| (2 * pixel + 1) as f32 / SIDE as f32 - 1.0;
        let pixel =
            |i: usize| if is_inside(centred(i % SIDE), centred(i / SIDE)) { WHITE } else { Self::CLEAR };
        Self { side: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect(), is_tinted: true }
    }

    pub(super) fn square() -> Self {
        Self::shape(|_, _| true)
    }

    pub(super) fn circle() -> Self {
        Self::shape(|x, y| x.hypot(y) < 0.85)
    }

    pub(super) fn diamond() -> Self {
        Self::shape(|x, y| x.abs() + y.abs() < 0.95)
    }

    /// Makes an arrow that points along the unit vector (`dx`, `dy`).
    pub(super) fn arrow([dx, dy]: [f32; 2]) -> Self {
        Self::shape(|x, y| {
            let forward = x * dx + y * dy;
            let aside = (x * dy - y * dx).abs();
            if forward < 0.0 { forward > -0.9 && aside < 0.25 } else { forward + aside < 0.9 }
        })
    }

    /// One of the sets that a rule file can ask for by name.
    pub(super) fn set_named(name: &str) -> Option<Vec<Self>> {
        Some(match name {
            "circles" => vec![Self::circle()],
            "diamonds" => vec![Self::diamond()],
            // Slanted, so that it touches the six neighbours that a hexagonal rule has on the square grid.
            "hexagons" => vec![Self::shape(|x, y| x.abs().max(y.abs()).max((x - y).abs()) < 0.92)],
            // Two triangles share each cell, and the states are the lower one, the upper one and both.
            "triangles" => {
                vec![Self::shape(|x, y| x < y), Self::shape(|x, y| x > y), Self::shape(|x, y| x != y)]
            }
            _ => return None,
        })
    }
}

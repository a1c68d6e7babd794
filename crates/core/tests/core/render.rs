use std::collections::HashSet;

use lightcone_core::geom::{Point, Rect, pow2};
use lightcone_core::render::*;
use lightcone_core::rule::Rule;
use lightcone_core::tree::{Plane, Store};
use num_bigint::BigInt;
use proptest::prelude::*;

const SIZE: Size = [150, 101];
const BACKGROUND: [u8; 4] = Palette::DARK.background;

fn draw(plane: &Plane, camera: &Camera, shading: Shading) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; SIZE[0] * SIZE[1]];
    let style = Style { shading, grid_lines: false, ..Style::default() };
    let mut target = Target { pixels: &mut pixels, stride: SIZE[0], size: SIZE };
    Raster::default().draw(
        &mut target,
        Scenery { plane, rule: &Rule::default(), earlier: &[], overlays: &[] },
        camera,
        &style,
    );
    pixels
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn a_pixel_is_lit_when_the_node_under_it_has_a_cell(
        seed: u64,
        zoom in -6.0..6.0f64,
        far: bool,
        pan in -60.0..60.0f64,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        // A little further than the canvas shows.
        let reach = (90.0 / zoom.exp2()) as i64 + 2;
        let random_cell = |_| (random.i64(-reach..reach), random.i64(-reach..reach));
        let cells: naive::Cells = (0..1500.min(reach * reach)).map(random_cell).collect();
        let far_away = Point::new(pow2::<BigInt>(900) + 7, -pow2::<BigInt>(60));
        let offset = if far { far_away } else { Point::default() };
        let plane = naive::plane(&Store::new(8 << 20).unwrap(), &cells).moved(&offset);
        let mut camera = Camera::fitting(&Rect::new(offset.clone(), 1u8, 1u8), SIZE, CLOSEST_ZOOM);
        camera.zoom_about(zoom, [70.0, 40.0], SIZE);
        camera.pan([pan, pan / 3.0]);

        let dot_level = (-zoom).ceil().max(0.0) as u32;
        let dot_of = |cell: &Point| {
            let in_tree = cell - plane.origin();
            Point::new(in_tree.x >> dot_level, in_tree.y >> dot_level)
        };
        let lit: HashSet<Point> = cells.iter().map(|&(x, y)| dot_of(&(&offset + &Point::new(x, y)))).collect();
        for (i, pixel) in draw(&plane, &camera, Shading::Density).into_iter().enumerate() {
            let cell = camera.cell_at([(i % SIZE[0]) as f64, (i / SIZE[0]) as f64], SIZE);
            prop_assert_eq!(pixel != BACKGROUND, lit.contains(&dot_of(&cell)), "pixel {}", i);
        }
    }

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer(
        zooms in prop::collection::vec(-9000.0..6.0f64, 1..6),
        x in 0..150u8,
        y in 0..101u8,
    ) {
        let pointer = [f64::from(x) + 0.5, f64::from(y) + 0.5];
        let mut camera = Camera::fitting(&Rect::new(Point::diagonal(60), 9u8, 9u8), SIZE, CLOSEST_ZOOM);
        let cell = camera.cell_at(pointer, SIZE);
        for zoom in zooms {
            camera.zoom_about(zoom, pointer, SIZE);
            prop_assert_eq!(&camera.cell_at(pointer, SIZE), &cell);
        }
    }
}

#[test]
fn a_lone_glider_shows_from_any_distance() {
    let plane = naive::plane(&Store::new(1 << 20).unwrap(), &naive::picture(naive::GLIDER));
    for zoom in [-0.5, -3.0, -40.3, -9999.0] {
        let mut camera = Camera::default();
        camera.zoom_about(zoom, [75.0, 50.0], SIZE);
        let is_plain_to_see = |&[_, green, _, _]: &[u8; 4]| green > 77;
        assert!(draw(&plane, &camera, Shading::Density).iter().any(is_plain_to_see), "{zoom}");
    }
}

#[test]
fn density_tells_sparse_from_dense_and_any_alive_does_not() {
    // The left half is solid, and the right half has one cell in each 4×4.
    let cell = |i: i64| (i % 256, i / 256);
    let cells = (0..256 * 128).map(cell).filter(|(x, y)| *x < 128 || x % 4 + y % 4 == 0).collect();
    let plane = naive::plane(&Store::new(1 << 20).unwrap(), &cells);
    let mut camera = Camera::fitting(&plane.bounds().unwrap(), SIZE, CLOSEST_ZOOM);
    camera.zoom_about(-2.0, [75.0, 50.0], SIZE);
    let halves = |shading| [60, 90].map(|x| draw(&plane, &camera, shading)[50 * SIZE[0] + x]);
    let [solid, sparse] = halves(Shading::Density);
    assert_eq!(solid, Palette::DARK.ramp[2]);
    assert!(sparse[0] < solid[0] / 2, "{sparse:?} is hard to tell from {solid:?}");
    assert_eq!(halves(Shading::AnyAlive), [Palette::DARK.ramp[2]; 2]);
}

#[test]
fn states_have_their_colours_close_up_and_blend_from_far_away() {
    use naive::states;
    let rule: Rule = "WireWorld".parse().unwrap();
    let stripes = (0..256 * 256).map(|i| ((i % 256, i / 256), [1, 3][i as usize % 2])).collect();
    let pattern = states::pattern(&stripes, &rule, 16 << 20);
    for palette in [Palette::DARK, Palette::LIGHT] {
        let style = Style { palette, grid_lines: false, ..Style::default() };
        let [head, wire] = [1, 3].map(|pattern| colour_of_state(rule.look(), pattern, &palette));
        let at_zoom = |zoom: f64| {
            let mut camera = Camera::showing(pattern.area_to_fit(), [4, 4]);
            camera.zoom_about(zoom, [2.0; 2], [4, 4]);
            let image = picture(&pattern, [4, 4], Some(&camera), &style);
            [1, 2].map(|x| image.get_pixel(x, 2).0)
        };
        assert_eq!(at_zoom(0.0), [wire, head]);
        for zoom in [-1.0, -3.0, -5.0] {
            let is_mean = |channel: usize| {
                (2 * i32::from(at_zoom(zoom)[0][channel])
                    - i32::from(head[channel])
                    - i32::from(wire[channel]))
                .abs()
                    <= 2
            };
            assert!((0..3).all(is_mean), "{zoom}");
        }
    }
    let white = colour_of_state(rule.look(), 2, &Palette::LIGHT);
    assert!(white[..3].iter().all(|channel| *channel < 200));
}

#[test]
fn icons_show_close_up_and_hexagons_are_drawn_where_clicks_land() {
    use naive::states;
    let arrow = states::pattern(&states::picture("I"), &"JvN29".parse().unwrap(), 1 << 20);
    let lit = |icons: bool| {
        let style = Style { icons, grid_lines: false, ..Style::default() };
        picture(&arrow, [40, 40], None, &style)
            .pixels()
            .filter(|pixel| pixel.0 != Palette::DARK.background)
            .count()
    };
    assert!(lit(true) > lit(false) / 4 && lit(true) < lit(false) * 2 / 3);

    let cells = naive::soup(&mut fastrand::Rng::with_seed(1), 12, 12);
    let pattern = naive::pattern(&cells, &"B2/S34H".parse().unwrap(), 1 << 20);
    let size = [150, 130];
    let mut camera = Camera::showing(pattern.area_to_fit(), size);
    camera.is_slanted = true;
    let image = picture(&pattern, size, Some(&camera), &Style { grid_lines: false, ..Style::default() });
    let disagrees = |(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
        (pattern.plane.state_at(&camera.cell_at([f64::from(*x), f64::from(*y)], size)) != 0)
            == (pixel.0 == Palette::DARK.background)
    };
    // Only a pixel that lies just on an edge may be rounded either way.
    assert!(image.enumerate_pixels().filter(disagrees).count() < 40);
}

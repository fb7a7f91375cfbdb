//! Cutting curves to the unit square, and dropping the points that would not show.

use std::collections::BTreeSet;

use super::Point;

/// About half a pixel, as a fraction of the frame.
const GRAIN: f64 = 1e-3;

pub fn is_inside((x, y): Point) -> bool {
    [x, y].iter().all(|part| (-1e-9..=1.0 + 1e-9).contains(part))
}

/// The pieces of a curve that lie in the unit square. It leaves at its true slope, and breaks where it has no value.
pub fn clip(points: &[Point]) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    for (from, to) in points.windows(2).filter_map(|pair| clip_segment(pair[0], pair[1])) {
        match pieces.last_mut() {
            Some(piece) if piece.last() == Some(&from) => piece.push(to),
            _ => pieces.push(vec![from, to]),
        }
    }
    pieces
}

/// Liang and Barsky's method.
fn clip_segment(from: Point, to: Point) -> Option<(Point, Point)> {
    if is_inside(from) && is_inside(to) {
        return Some((from, to));
    }
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, change) in [(from.0, to.0 - from.0), (from.1, to.1 - from.1)] {
        if !change.is_finite() || (change == 0.0 && !(0.0..=1.0).contains(&start)) {
            return None;
        }
        if change != 0.0 {
            let (at_zero, at_one) = (-start / change, (1.0 - start) / change);
            (enter, leave) = (enter.max(at_zero.min(at_one)), leave.min(at_zero.max(at_one)));
        }
    }
    let point = |t: f64| (from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1));
    (enter <= leave).then(|| (point(enter), if leave == 1.0 { to } else { point(leave) }))
}

/// The part of a polygon that lies in the unit square, by Sutherland and Hodgman's method.
pub fn clip_polygon(points: Vec<Point>) -> Vec<Point> {
    let depths: [fn(Point) -> f64; 4] = [|p| p.0, |p| 1.0 - p.0, |p| p.1, |p| 1.0 - p.1];
    depths.iter().fold(points, |points, depth| {
        let mut kept = Vec::new();
        for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
            if depth(from) >= 0.0 {
                kept.push(from);
            }
            if (depth(from) >= 0.0) != (depth(to) >= 0.0) {
                let t = depth(from) / (depth(from) - depth(to));
                kept.push((from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1)));
            }
        }
        kept
    })
}

/// The same picture from fewer points: of each run within one column of pixels, its ends and its extremes.
pub fn thin(points: &[Point]) -> Vec<Point> {
    let column = |point: &Point| (point.0 / (2.0 * GRAIN)).floor();
    let mut kept: Vec<Point> = Vec::new();
    for run in points.chunk_by(|a, b| column(a) == column(b)) {
        let by_height = |a: &usize, b: &usize| run[*a].1.total_cmp(&run[*b].1);
        let ends = [Some(0), (0..run.len()).min_by(by_height), (0..run.len()).max_by(by_height), Some(run.len() - 1)];
        for index in ends.into_iter().flatten().collect::<BTreeSet<_>>() {
            let (x, y) = run[index];
            if kept.last().is_none_or(|last| (last.0 - x).abs().max((last.1 - y).abs()) > GRAIN) {
                kept.push((x, y));
            }
        }
    }
    kept
}

/// The points in the unit square, without those that would hide behind another.
pub fn thin_dots(points: &[Point]) -> Vec<Point> {
    let mut taken = BTreeSet::new();
    let cell = |part: f64| (part / (4.0 * GRAIN)) as i32;
    points.iter().copied().filter(|&(x, y)| is_inside((x, y)) && taken.insert((cell(x), cell(y)))).collect()
}

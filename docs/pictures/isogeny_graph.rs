//! Draws the isogeny graph of `toy-419`. Every edge is computed by the library.
//!
//! ```sh
//! cargo run -p csidh-nike --example isogeny-graph --features toy-419 > docs/pictures/isogeny-graph.svg
//! ```

use std::f64::consts::TAU;
use std::iter;

use csidh_params::Marker;
use csidh_params::toys::Toy419;
use svg::Document;
use svg::node::element::{Circle, Line, Rectangle, Text};

const SIZE: f64 = 520.0;
const LEGEND: f64 = 36.0;
const RADIUS: f64 = 230.0;
const INK: &str = "#1f2328";
/// A colour and a dash pattern for each degree, so that they differ without colour too.
const STYLES: [(&str, &str); 3] = [("#0072b2", "none"), ("#d55e00", "7 4"), ("#009e73", "2 3")];

/// The coefficient after one step forwards at the degree of this index.
fn step(coefficient: u16, index: usize) -> u16 {
    let (mut curve, mut exponents) = (coefficient.to_le_bytes(), Toy419::ZERO_EXPONENTS);
    exponents[index] = 1;
    Toy419::SET.act(&Toy419::SET.unbounded, &mut curve, &exponents, &[]);
    u16::from_le_bytes(curve)
}

fn edge(index: usize, from: (f64, f64), to: (f64, f64)) -> Line {
    let (colour, dashes) = STYLES[index];
    let line = Line::new().set("x1", from.0).set("y1", from.1).set("x2", to.0).set("y2", to.1);
    line.set("stroke", colour).set("stroke-dasharray", dashes).set("stroke-width", 1.8)
}

fn label(text: String, (x, y): (f64, f64)) -> Text {
    Text::new(text).set("x", x).set("y", y + 4.5).set("fill", INK)
}

fn main() {
    // Degree 3 alone reaches every curve, and gives the order around the circle.
    let next = |&curve: &u16| Some(step(curve, 0)).filter(|&image| image != 0);
    let curves: Vec<u16> = iter::successors(Some(0), next).collect();
    let place = |curve: u16| {
        let position = curves.iter().position(|&other| other == curve).expect("one orbit");
        let (sin, cos) = (TAU * position as f64 / curves.len() as f64).sin_cos();
        ((SIZE / 2.0 + RADIUS * sin).round(), (SIZE / 2.0 - RADIUS * cos).round())
    };

    let mut picture = Document::new()
        .set("viewBox", (0.0, 0.0, SIZE, SIZE + LEGEND))
        .set("width", SIZE)
        .set("font-family", "sans-serif")
        .set("font-size", 13)
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
    for (index, degree) in Toy419::SET.group.degrees.iter().enumerate() {
        for &curve in &curves {
            picture = picture.add(edge(index, place(curve), place(step(curve, index))));
        }
        let (x, y) = (70.0 + 140.0 * index as f64, SIZE + LEGEND / 3.0);
        let name = label(format!("degree {}", degree.prime), (x + 44.0, y));
        picture = picture.add(edge(index, (x, y), (x + 36.0, y))).add(name);
    }
    for &curve in &curves {
        let (x, y) = place(curve);
        let fill = if curve == 0 { "#f0e442" } else { "white" };
        let disc = Circle::new().set("cx", x).set("cy", y).set("r", 17);
        picture = picture
            .add(disc.set("fill", fill).set("stroke", INK))
            .add(label(curve.to_string(), (x, y)).set("text-anchor", "middle"));
    }
    println!("{picture}");
}

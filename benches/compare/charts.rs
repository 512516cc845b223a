//! Charts of sealing speed against message size.

use crate::peers::named;
use masked_aead_bench::{subjects::Operation, table::size, timing::race_for};
use plotters::{element::DashedPathElement, prelude::*};
use std::{error::Error, path::Path};

/// The file, the title, our schemes and the peers.
const CHARTS: [(&str, &str, &[&str], &[&str]); 5] = [
    (
        "headline",
        "Sealing speed",
        &["Aes128Ocb3", "Aes128Paead1", "Aes128Daead", "Opp4", "Mro4"],
        &["AEGIS-128X4", "AES-128-GCM", "AES-128-GCM-SIV", "ChaCha20-Poly1305"],
    ),
    (
        "opp-mro",
        "OPP, MRO, MRS and MRSO",
        &["Opp4", "Opp6", "Mro4", "Mro6", "Mrso4", "Mrs4"],
        &["AES-256-GCM", "AES-256-GCM-SIV", "ChaCha20-Poly1305"],
    ),
    (
        "gocb",
        "OCB3 and GOCB",
        &["Aes128Ocb3", "Aes256Ocb3", "Aes128Gocb1", "Aes128Gocb2"],
        &["AES-128-GCM", "ocb3 128"],
    ),
    (
        "pae-dae",
        "PAEAD, PAuth and DAE",
        &[
            "Aes128Paead1",
            "Aes128Paead1/Type1",
            "Aes128Paead1/Type4",
            "Aes128Pauth",
            "Aes128Dae",
            "Aes128Daead",
        ],
        &["AES-128-GCM", "AES-128-GCM-SIV"],
    ),
    ("pomd-lae", "p-OMD and LAE", &["PomdSha256", "PomdSha512", "Lae1", "Lae2", "Lae3"], &["SHA-512"]),
];

/// Colours that stay apart for colour-blind readers.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

fn draw(path: &Path, title: &str, ours: &[&str], peers: &[&str]) -> Result<(), Box<dyn Error>> {
    // Four lengths in each doubling, so that three of them have tails.
    let lengths: Vec<usize> =
        (16..=64).map(|step| 2f64.powf(f64::from(step) / 4.0).round() as usize).collect();
    let jobs = |name: &&str| named(name).jobs(Operation::Seal(0), &lengths).expect("all can seal");
    let times = race_for(&mut Vec::from_iter(ours.iter().chain(peers).flat_map(jobs)), 300, 1e5);
    let speeds: Vec<(f64, f64)> =
        lengths.iter().cycle().zip(times).map(|(&len, time)| (len as f64, len as f64 / time)).collect();
    let fastest = speeds.iter().map(|point| point.1).fold(0.0, f64::max);

    let area = SVGBackend::new(path, (860, 480)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 22))
        .margin(24)
        .x_label_area_size(44)
        .y_label_area_size(52)
        .build_cartesian_2d((16f64..65536.0).log_scale().base(2.0), 0.0..fastest * 1.05)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(("sans-serif", 15))
        .x_labels(13)
        .x_label_formatter(&|&len| size(len.round() as usize))
        .x_desc("message")
        .y_desc("GB/s")
        .draw()?;
    for (index, (name, points)) in ours.iter().chain(peers).zip(speeds.chunks(lengths.len())).enumerate() {
        let (points, peer) = (points.iter().copied(), index.checked_sub(ours.len()));
        let style = COLOURS[peer.unwrap_or(index)].stroke_width(if peer.is_some() { 1 } else { 2 });
        let series = match peer {
            Some(_) => chart.draw_series(DashedLineSeries::new(points, 6, 3, style))?,
            None => chart.draw_series(LineSeries::new(points, style))?,
        };
        let dash = if peer.is_some() { 6 } else { 24 };
        series
            .label(*name)
            .legend(move |(x, y)| DashedPathElement::new([(x, y), (x + 24, y)], dash, 3, style));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperLeft)
        .background_style(WHITE.mix(0.85))
        .label_font(("sans-serif", 15))
        .draw()?;
    Ok(area.present()?)
}

pub fn draw_all(folder: &Path) -> Result<(), Box<dyn Error>> {
    CHARTS.into_iter().try_for_each(|(file, title, ours, peers)| {
        draw(&folder.join(format!("{file}.svg")), title, ours, peers)
    })
}

//! Charts against message size: sealing speed, and the time for a packet.

use crate::peers::named;
use masked_aead_bench::{
    race::{Figure, Race, Results},
    subjects::Operation,
    table::size,
    traffic::Traffic,
};
use plotters::{element::DashedPathElement, prelude::*};
use std::{error::Error, path::Path};

/// The file, the title, our schemes and the peers.
const CHARTS: [(&str, &str, &[&str], &[&str]); 5] = [
    (
        "headline",
        "Sealing speed",
        &["Aes128Ocb3", "Aes128Paead1", "Aes128Daead", "Opp4", "Mro4"],
        &[
            "AEGIS-128X2",
            "gcrypt-AES-128-OCB",
            "ring-AES-128-GCM",
            "gcrypt-AES-128-GCM-SIV",
            "ChaCha20-Poly1305",
        ],
    ),
    (
        "opp-mro",
        "OPP, MRO, MRS and MRSO",
        &["Opp4", "Opp6", "Mro4", "Mro6", "Mrso4", "Mrs4"],
        &["ring-AES-256-GCM", "gcrypt-AES-256-GCM-SIV", "ChaCha20-Poly1305"],
    ),
    (
        "gocb",
        "OCB3 and GOCB",
        &["Aes128Ocb3", "Aes256Ocb3", "Aes128Gocb1", "Aes128Gocb2"],
        &["gcrypt-AES-128-OCB", "ring-AES-128-GCM", "ocb3 128"],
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
        &["ring-AES-128-GCM", "gcrypt-AES-128-GCM-SIV"],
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

/// A chart whose jobs have been entered.
pub struct Chart {
    file: &'static str,
    title: &'static str,
    unit: &'static str,
    lengths: Vec<usize>,
    lines: Vec<Line>,
}

struct Line {
    name: String,
    /// Its place among our lines, or among the peers', which are dashed.
    colour: usize,
    is_peer: bool,
    /// One for each length.
    points: Vec<Figure>,
}

/// Lengths from 16 to 2^`last_power`, with this many in each doubling, so that most have tails.
fn lengths(last_power: u32, steps: u32) -> Vec<usize> {
    (4 * steps..=last_power * steps)
        .map(|step| (f64::from(step) / f64::from(steps)).exp2().round() as usize)
        .collect()
}

impl Chart {
    /// Adds a subject's line, if it is installed. `point` turns the nanoseconds at a length into what is drawn.
    fn add(
        &mut self,
        race: &mut Race,
        name: &str,
        operation: fn(usize) -> Operation,
        point: fn(Figure, usize) -> Figure,
    ) {
        let subject = named(name);
        let Some(jobs) = subject.jobs(self.lengths.iter().copied().map(operation)) else { return };
        let is_peer = (subject.backend)().is_empty();
        let suffix = if matches!(operation(0), Operation::Batches(_)) { " in batches" } else { "" };
        self.lines.push(Line {
            name: format!("{name}{suffix}"),
            colour: self.lines.iter().filter(|line| line.is_peer == is_peer).count(),
            is_peer,
            points: jobs
                .into_iter()
                .zip(&self.lengths)
                .map(|(job, &len)| point(race.nanoseconds(job), len))
                .collect(),
        });
    }

    pub fn draw(&self, folder: &Path, results: &Results) -> Result<(), Box<dyn Error>> {
        let all_points = self.lines.iter().flat_map(|line| &line.points);
        let highest = all_points.map(|point| results.value(point)).fold(0.0, f64::max);
        let longest = *self.lengths.last().expect("there are lengths") as f64;

        let path = folder.join(format!("{}.svg", self.file));
        let area = SVGBackend::new(&path, (860, 480)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(self.title, ("sans-serif", 22))
            .margin(24)
            .x_label_area_size(44)
            .y_label_area_size(60)
            .build_cartesian_2d((16f64..longest).log_scale().base(2.0), 0.0..highest * 1.05)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(("sans-serif", 15))
            .x_labels(13)
            .x_label_formatter(&|&len| size(len.round() as usize))
            .x_desc("message")
            .y_desc(self.unit)
            .draw()?;
        for line in &self.lines {
            let points =
                self.lengths.iter().zip(&line.points).map(|(&len, point)| (len as f64, results.value(point)));
            let style = COLOURS[line.colour].stroke_width(if line.is_peer { 1 } else { 2 });
            let series = if line.is_peer {
                chart.draw_series(DashedLineSeries::new(Vec::from_iter(points), 6, 3, style))?
            } else {
                chart.draw_series(LineSeries::new(points, style))?
            };
            let dash = if line.is_peer { 6 } else { 24 };
            series
                .label(&line.name)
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
}

pub fn plan(race: &mut Race) -> Vec<Chart> {
    let mut charts = Vec::new();
    for (file, title, ours, peers) in CHARTS {
        let mut chart = Chart { file, title, unit: "GB/s", lengths: lengths(16, 2), lines: Vec::new() };
        for name in ours.iter().chain(peers) {
            chart.add(race, name, Operation::seal, Figure::speed);
        }
        charts.push(chart);
    }

    let title = "Sealing a packet with a 16-byte header";
    let mut chart =
        Chart { file: "packets", title, unit: "nanoseconds", lengths: lengths(11, 3), lines: Vec::new() };
    let each = |time: Figure, len| time.per(Traffic::of(len).count());
    for name in
        ["Aes128Ocb3", "Opp4", "intel-AES-128-GCM", "ring-AES-128-GCM", "AEGIS-128L", "ChaCha20-Poly1305"]
    {
        chart.add(race, name, |len| Operation::Packets(Traffic::of(len)), each);
        chart.add(race, name, |len| Operation::Batches(Traffic::of(len)), each);
    }
    charts.push(chart);
    charts
}

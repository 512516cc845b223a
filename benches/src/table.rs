//! Results as Markdown, which also reads well on a terminal, and as CSV.

use std::fmt;

/// A titled grid whose first column names the rows.
pub struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

/// Three significant digits, or more for a large number.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}

/// A length in the largest unit that divides it.
pub fn size(bytes: usize) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|&(shift, _)| bytes > 0 && bytes % (1 << shift) == 0) {
        Some((shift, unit)) => format!("{} {unit}", bytes >> shift),
        None => format!("{bytes} B"),
    }
}

impl Table {
    /// A table with its heading row.
    pub fn new(title: &str, corner: &str, columns: impl IntoIterator<Item: ToString>) -> Self {
        let mut table = Self { title: title.to_owned(), rows: Vec::new() };
        table.text_row(corner, columns);
        table
    }

    /// Adds a row of figures.
    pub fn row(&mut self, name: &str, values: impl IntoIterator<Item = f64>) {
        self.text_row(name, values.into_iter().map(figure));
    }

    /// Adds a row of anything.
    pub fn text_row(&mut self, name: &str, cells: impl IntoIterator<Item: ToString>) {
        self.rows.push(
            [name.to_owned()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect(),
        );
    }

    /// Whether it has only its heading.
    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    /// One `[table, row, column, value]` record for each cell.
    pub fn records(&self) -> impl Iterator<Item = [&str; 4]> {
        self.rows[1..].iter().flat_map(|row| {
            row.iter()
                .zip(&self.rows[0])
                .skip(1)
                .map(|(value, column)| [&self.title[..], &row[0], column, value])
        })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).fold(2, usize::max);
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let mut rule: Vec<String> = widths.iter().map(|&width| format!("{:->width$}", ":")).collect();
        rule[0] = "-".repeat(widths[0]);

        writeln!(f, "## {}\n", self.title)?;
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            write!(f, "| {:1$} |", row[0], widths[0])?;
            row.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(f, " {cell:>width$} |"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

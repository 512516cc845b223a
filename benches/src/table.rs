//! Results as Markdown, which also reads well on a terminal, and as CSV.

use crate::race::{Figure, Results};
use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Follows a figure that is not steady, except in CSV.
const UNSTEADY: char = '?';

/// What will stand in one place of a table, once the run has ended.
pub struct Cell(Box<dyn Fn(&Results) -> String>);

impl Cell {
    /// Text that depends on the results.
    pub fn new(text: impl Fn(&Results) -> String + 'static) -> Self {
        Self(Box::new(text))
    }
}

impl From<Figure> for Cell {
    fn from(value: Figure) -> Self {
        Self::new(move |results| {
            let text = figure(results.value(&value));
            if results.is_steady(&value) { text } else { format!("{text}{UNSTEADY}") }
        })
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        let text = text.to_owned();
        Self::new(move |_| text.clone())
    }
}

/// A titled grid whose first column names the rows.
pub struct Table<C = Cell> {
    title: String,
    rows: Vec<Vec<C>>,
}

/// Three significant digits, or more for a large number.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&bound| value < bound).count();
    format!("{value:.decimals$}")
}

/// A length in the largest unit that divides it.
pub fn size(bytes: usize) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|&(shift, _)| bytes > 0 && bytes.is_multiple_of(1 << shift)) {
        Some((shift, unit)) => format!("{} {unit}", bytes >> shift),
        None => format!("{bytes} B"),
    }
}

impl Table {
    /// A table with its heading row.
    pub fn new(title: &str, corner: &str, columns: impl IntoIterator<Item: ToString>) -> Self {
        let mut table = Self { title: title.to_owned(), rows: Vec::new() };
        table.row(corner, columns.into_iter().map(|column| Cell::from(&*column.to_string())));
        table
    }

    /// Adds a row.
    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item: Into<Cell>>) {
        self.rows.push([name.into()].into_iter().chain(cells.into_iter().map(Into::into)).collect());
    }

    /// Fills in its figures.
    pub fn resolve(self, results: &Results) -> Table<String> {
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| cell.0(results)).collect());
        Table { title: self.title, rows: rows.collect() }
    }
}

impl<C> Table<C> {
    /// Whether it has only its heading.
    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }
}

impl Table<String> {
    /// Puts it in the place of the first table under its title, if `page` has that title as a heading.
    fn replace_in(&self, mut page: String) -> String {
        let heading = page.find(&format!("# {}\n", self.title));
        if let Some(start) = heading.and_then(|heading| Some(heading + page[heading..].find("\n|")? + 1)) {
            let len: usize = page[start..]
                .split_inclusive('\n')
                .take_while(|line| line.starts_with('|'))
                .map(str::len)
                .sum();
            page.replace_range(start..start + len, &self.to_string());
        }
        page
    }

    /// One `[table, row, column, value]` record for each cell.
    fn records(&self) -> impl Iterator<Item = [&str; 4]> {
        self.rows[1..].iter().flat_map(|row| {
            row.iter()
                .zip(&self.rows[0])
                .skip(1)
                .map(|(value, column)| [&self.title[..], &row[0], column, value.trim_end_matches(UNSTEADY)])
        })
    }
}

impl fmt::Display for Table<String> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).fold(2, usize::max);
        let widths: Vec<usize> = (0..self.rows[0].len()).map(width).collect();
        let mut rule: Vec<String> = widths.iter().map(|&width| format!("{:->width$}", ":")).collect();
        rule[0] = "-".repeat(widths[0]);

        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            write!(f, "| {:1$} |", row[0], widths[0])?;
            row.iter().zip(&widths).skip(1).try_for_each(|(cell, width)| write!(f, " {cell:>width$} |"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

/// Where the tables go, besides the terminal.
#[derive(clap::Args)]
pub struct Output {
    /// Write the tables as Markdown. Paths start from the workspace's root
    #[arg(long, value_name = "FILE", global = true)]
    markdown: Option<PathBuf>,
    /// Write the figures as CSV: table, row, column, value
    #[arg(long, value_name = "FILE", global = true)]
    csv: Option<PathBuf>,
    /// In a Markdown file, replace each table that stands under one of these titles. It may be repeated
    #[arg(long, value_name = "FILE", global = true)]
    update: Vec<PathBuf>,
}

impl Output {
    /// Prints the tables under `method`, and writes the files.
    pub fn publish(&self, method: &str, mut tables: Vec<Table<String>>) -> ExitCode {
        tables.retain(|table| !table.is_empty());
        if tables.is_empty() {
            eprintln!("nothing passes the filters");
            return ExitCode::FAILURE;
        }
        let text = tables
            .iter()
            .fold(format!("{method}\n"), |text, table| format!("{text}\n## {}\n\n{table}", table.title));
        print!("\n{text}");
        let written = [
            write(self.markdown.as_slice(), |path| fs::write(path, &text)),
            write(self.csv.as_slice(), |path| {
                let mut writer = csv::Writer::from_path(path)?;
                writer.write_record(["table", "row", "column", "value"])?;
                tables.iter().flat_map(Table::records).try_for_each(|record| writer.write_record(record))?;
                writer.flush()
            }),
            write(&self.update, |path| {
                fs::write(
                    path,
                    tables.iter().fold(fs::read_to_string(path)?, |page, table| table.replace_in(page)),
                )
            }),
        ];
        if written.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

/// Tries every path, and returns whether all were written.
fn write(paths: &[PathBuf], write: impl Fn(&Path) -> io::Result<()>) -> bool {
    let mut all_written = true;
    for path in paths {
        // `cargo bench` starts in the package's folder, and users think of the workspace's.
        if let Err(error) = write(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)) {
            eprintln!("cannot write {}: {error}", path.display());
            all_written = false;
        }
    }
    all_written
}

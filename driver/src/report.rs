//! `fanjet report`: shows a saved record of `explain`, or compares it with an earlier one.

use std::path::{Path, PathBuf};

use fanjet::explain::Record;
use fanjet_host::files;

use crate::output::write_report;
use crate::run::Failure;

/// The forms in which a record can be had.
#[derive(clap::Args)]
#[group(skip)]
pub struct Forms {
    /// Show every decision in this function. An anonymous one is named "<anonymous LINE:COLUMN>"
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Also write the record as one web page, with a flame graph
    #[arg(long, value_name = "OUT")]
    pub html: Option<PathBuf>,
    /// Also write a .cpuprofile, for Chrome's tools or speedscope
    #[arg(long, value_name = "OUT")]
    cpuprofile: Option<PathBuf>,
}

impl Forms {
    pub fn text(&self, record: &Record) -> Result<String, Failure> {
        let Some(name) = &self.function else { return Ok(record.text()) };
        record.text_of(name).ok_or_else(|| format!("No function named `{name}` was sampled or compiled").into())
    }

    pub fn write_files(&self, record: &Record) -> Result<(), Failure> {
        let write = |path: &Path, text| {
            std::fs::write(path, text).map_err(|error| format!("Cannot write {}: {error}", path.display()))
        };
        if let Some(path) = &self.html {
            write(path, record.html())?;
        }
        if let Some(path) = &self.cpuprofile {
            write(path, record.cpuprofile())?;
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// What `fanjet explain --json` has printed
    record: PathBuf,
    /// Compare it with this earlier record, and fail if it is slower by more than --threshold
    #[arg(long, value_name = "RECORD", conflicts_with = "function")]
    baseline: Option<PathBuf>,
    /// By how many percent the time may have grown
    #[arg(long, value_name = "PERCENT", default_value_t = 10.0, requires = "baseline", value_parser = percentage)]
    threshold: f64,
    #[command(flatten)]
    forms: Forms,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&percent: &f64| percent >= 0.0).ok_or("expected a number that is not negative")
}

fn open(path: &Path) -> Result<Record, Failure> {
    let json = files::read_text(path)?;
    Record::from_json(&json).map_err(|error| format!("Cannot open {}: {error}", path.display()).into())
}

pub fn report(args: &ReportArgs) -> Result<u8, Failure> {
    let record = open(&args.record)?;
    let baseline = args.baseline.as_deref().map(open).transpose()?;
    args.forms.write_files(&record)?;
    let Some(baseline) = &baseline else {
        write_report(&args.forms.text(&record)?)?;
        return Ok(0);
    };
    let comparison = record.compared_with(baseline);
    write_report(&comparison.to_string())?;
    let slowdown = comparison.slowdown_percent();
    if slowdown > args.threshold {
        return Err(
            format!("The time has grown by {slowdown:.1}%, which is past --threshold {}", args.threshold).into()
        );
    }
    Ok(0)
}

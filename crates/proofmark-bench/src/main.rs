//! `cargo xtask bench`: runs Proofmark and its peers on the same work, and prints the ratios.

mod budgets;
mod checker;
mod checking;
mod commands;
mod exact;
mod measure;
mod python;
mod row;
mod scaling;
mod simulation;
mod workloads;

use std::process::ExitCode;

use clap::Parser;
use row::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
/// Takes each row as soon as it is measured.
type Report<'a> = &'a dyn Fn(Row);
type Section = (&'static str, fn(Report) -> Result<()>);

const SECTIONS: &[Section] = &[
    ("simulation", simulation::run),
    ("checking", checking::run),
    ("budgets", budgets::run),
    ("exact", exact::run),
    ("scaling", scaling::run),
    ("warm", commands::warm),
    ("failing", commands::failing),
    ("cold", commands::cold),
];

/// Runs Proofmark and its peers on the same work, and prints the ratios.
#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    /// The sections to run; all of them if none is named.
    #[arg(value_parser = SECTIONS.iter().map(|section| section.0).collect::<Vec<_>>())]
    sections: Vec<String>,
    /// Print one JSON object a line.
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    let Arguments { sections, json } = Arguments::parse();
    let mut status = ExitCode::SUCCESS;
    for &(section, run) in SECTIONS.iter().filter(|s| sections.is_empty() || sections.iter().any(|name| name == s.0)) {
        if !json {
            println!("\n{section}\n\n{}", Row::HEADER);
        }
        let report = |row: Row| match json {
            true => println!("{}", serde_json::json!(Row { section, ..row })),
            false => println!("{}", row.markdown()),
        };
        if let Err(error) = run(&report) {
            eprintln!("error: {section}: {error}");
            status = ExitCode::FAILURE;
        }
    }
    status
}

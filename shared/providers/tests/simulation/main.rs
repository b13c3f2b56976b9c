//! Seeded schedules of concurrent patients, faults and crashes, through the real tools and ledger on a virtual clock.
//!
//! `SCHEDULES` sets how many run, and `FIRST_SEED` where they start; a failure names its seed.

mod chaos;
mod clinic;
mod offered_slots;
mod schedule;
mod stored_keys;
mod world;

use std::collections::BTreeMap;

use chaos::Sabotage;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

fn on_virtual_clock<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap().block_on(work)
}

#[test]
fn the_promise_holds_under_every_schedule() {
    let (first, count) = (setting("FIRST_SEED", 0), setting("SCHEDULES", 200));
    let mut totals = BTreeMap::<String, u64>::new();
    for seed in first..first + count {
        let report = on_virtual_clock(schedule::run(seed, Sabotage::None));
        assert!(report.violations.is_empty(), "seed {seed}: {:#?}\n{}", report.violations, report.trace.join("\n"));
        for (event, times) in report.events {
            *totals.entry(event).or_default() += times;
        }
    }
    println!("{count} schedules: {totals:#?}");
    // A simulation that stopped reaching the hard cases would pass for the wrong reason.
    let reached =
        ["crash", "late write", "agendar duplicate", "agendar OUTCOME_UNKNOWN", "cancelar done", "remarcar done"];
    assert!(count < 100 || reached.iter().all(|event| totals.contains_key(*event)), "{totals:#?}");
}

fn assert_books_twice(sabotage: Sabotage) {
    let books_twice = |seed: &u64| {
        let report = on_virtual_clock(schedule::run(*seed, sabotage));
        report.violations.iter().any(|violation| violation.contains("stands twice"))
    };
    let seed = (0..2_000).find(books_twice).expect("a schedule that books twice");
    println!("{sabotage:?}: seed {seed} books twice");
}

#[test]
fn a_ledger_with_no_owner_check_is_caught() {
    assert_books_twice(Sabotage::NoOwnerCheck);
}

#[test]
fn a_ledger_that_takes_over_overdue_claims_is_caught() {
    assert_books_twice(Sabotage::TakeOverOverdue);
}

#[test]
fn a_seed_gives_the_same_schedule_every_time() {
    let trace = || on_virtual_clock(schedule::run(7, Sabotage::None)).trace;
    assert_eq!(trace(), trace());
}

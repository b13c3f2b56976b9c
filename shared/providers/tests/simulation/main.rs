//! Seeded schedules of patients, strangers, staff, faults and crashes, through the real tools and ledger on a virtual
//! clock. `docs/ledger.md` says what they vary and what they check.
//!
//! `SCHEDULES` sets how many run, and `FIRST_SEED` where they start. A failure names its seeds, and tells one's story,
//! as a run of one schedule always does. `ONLY=Klingo,Feegow` skips the seeds of other providers.

mod agent;
mod ask;
mod calm;
mod checks;
mod clinic;
mod entry;
mod faults;
mod limits;
mod offered_slots;
mod people;
mod report;
mod sabotage;
mod schedule;
mod staff;
mod stage;
mod stored_keys;
mod support;
mod tool;
mod world;
mod writing;

use std::{collections::BTreeMap, ops::Range, thread};

use clinic::Provider;
use report::{Harm, Promise, Report};
use sabotage::Sabotage;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

fn is_wanted(seed: &u64) -> bool {
    std::env::var("ONLY").map_or(true, |names| names.contains(&format!("{:?}", Provider::of_seed(*seed))))
}

fn story(seed: u64) -> String {
    schedule::run(seed, Sabotage::None, Report::traced()).trace.unwrap().join("\n")
}

/// The sum of the schedules' reports, and the seeds by the first promise that each broke.
fn run_all(seeds: Range<u64>) -> (Report, BTreeMap<Promise, Vec<u64>>) {
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let run_share = |share| {
        let (mut total, mut failed) = (Report::default(), Vec::new());
        for seed in seeds.clone().filter(is_wanted).skip(share).step_by(threads) {
            let report = schedule::run(seed, Sabotage::None, Report::default());
            failed.extend(report.broken.first().map(|promise| (seed, *promise)));
            total.add(report);
        }
        (total, failed)
    };
    let (mut total, mut failed) = (Report::default(), BTreeMap::<_, Vec<_>>::new());
    thread::scope(|scope| {
        for share in Vec::from_iter((0..threads).map(|share| scope.spawn(move || run_share(share)))) {
            let (report, failures) = share.join().unwrap();
            total.add(report);
            failures.into_iter().for_each(|(seed, promise)| failed.entry(promise).or_default().push(seed));
        }
    });
    (total, failed)
}

#[test]
fn the_promise_holds_under_every_schedule() {
    let (first, count) = (setting("FIRST_SEED", 0), setting("SCHEDULES", 100));
    let (Report { events, excused, .. }, failed) = run_all(first..first + count);
    println!("{count} schedules: {events:#?}");
    for (harm, heading) in [(Harm::WrongResult, "a wrong result"), (Harm::Leak, "a leak")] {
        println!("Schedules in which a known limit excused {heading}:");
        for ((_, limit), times) in excused.iter().filter(|((its, _), _)| *its == harm) {
            println!("    {limit:?}: {times} (at most {})", limit.ceiling(harm, count));
        }
    }
    if count == 1 {
        println!("{}", story(first));
    }
    if let Some(seed) = failed.values().flatten().min() {
        panic!("seed {seed}:\n{}\nThe seeds that break each promise: {failed:?}", story(*seed));
    }
    let too_often =
        Vec::from_iter(excused.iter().filter(|((harm, limit), times)| **times > limit.ceiling(*harm, count)));
    assert!(too_often.is_empty(), "these limits were met more often than their ceilings allow: {too_often:?}");
}

#[test]
fn a_seed_gives_the_same_schedule_every_time() {
    for seed in 0..6 {
        assert_eq!(story(seed), story(seed));
    }
}

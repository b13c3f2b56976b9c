mod arguments;
mod catalog;
mod former_fingerprints;
mod holidays;
mod names;
mod opening_hours;
mod phones;
mod profiles;
mod searches;
mod secrets;
mod senders;
mod stored_format;
mod stored_phones;
mod times;
mod titles;
mod values;
mod weekdays;
mod written_hours;
mod written_names;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 512, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() }
}

//! A time or a date that is accepted reads back as itself from the form that results show.
#![no_main]

use std::sync::LazyLock;

use agenda_domain::values::{Zone, parse_date, parse_time_of_day};

static ZONES: LazyLock<[Zone; 3]> = LazyLock::new(|| {
    ["America/Sao_Paulo", "America/Rio_Branco", "Australia/Lord_Howe"].map(|name| Zone::named(name).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for zone in &*ZONES {
        if let Ok(instant) = zone.parse_instant(text) {
            assert!(zone.spoken(instant).contains(" às "));
            let again = zone.parse_instant(&zone.iso(instant));
            // Before 1915 these zones' offsets had seconds, which ISO 8601 cannot show.
            if zone.date(instant).year() >= 1915 {
                assert_eq!(again, Ok(instant));
            }
        }
    }
    if let Ok(date) = parse_date(text) {
        assert_eq!(parse_date(&date.to_string()), Ok(date));
        assert_eq!(parse_date(&date.strftime("%d/%m/%Y").to_string()), Ok(date));
    }
    if let Some(time) = parse_time_of_day(text) {
        assert_eq!(parse_time_of_day(&time.to_string()), Some(time));
    }
});

//! Hours that are accepted give slots in order, apart from each other, and within those hours. They
//! read back as they are shown. An input is also tried as closed days.
#![no_main]

use std::sync::LazyLock;

use agenda_domain::{
    practice::{ClosedDays, OpeningHours},
    values::Zone,
};
use jiff::{SignedDuration, ToSpan, civil::date};

static ZONE: LazyLock<Zone> = LazyLock::new(|| Zone::named("America/Sao_Paulo").unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut closed = ClosedDays::default();
    if closed.add(text).is_ok() {
        closed.contains(date(2096, 2, 29));
    }
    let Ok(hours) = OpeningHours::parse(text) else { return };
    assert_eq!(OpeningHours::parse(&hours.to_string()).as_ref(), Ok(&hours));
    let length = SignedDuration::from_mins(25);
    // An ordinary week, and the two on which São Paulo's clocks last changed, at midnight.
    for monday in [date(2099, 3, 2), date(2018, 10, 29), date(2019, 2, 11)] {
        let week = monday.series(1.day()).take(7);
        let slots: Vec<_> = week.flat_map(|day| hours.slots(day, length, length, &ZONE)).collect();
        assert!(slots.iter().all(|slot| hours.cover(*slot, &ZONE)), "a slot that is offered would be refused");
        assert!(slots.windows(2).all(|pair| pair[0].end <= pair[1].start), "two slots overlap");
    }
});

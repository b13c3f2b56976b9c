use agenda_domain::{
    OpeningHours,
    values::{Interval, Zone},
};
use jiff::{SignedDuration, ToSpan, civil::date};

fn zone() -> Zone {
    Zone::named("America/Sao_Paulo").unwrap()
}

/// The starts of the hour-long slots of a week, from Monday.
fn week(text: &str) -> Vec<String> {
    let (hours, zone) = (OpeningHours::parse(text, [date(2040, 3, 14)].into()).unwrap(), zone());
    let starts = |day| {
        hours
            .slots(day, SignedDuration::from_hours(1), &zone)
            .map(|slot| zone.local(slot.start).strftime("%H:%M").to_string())
    };
    date(2040, 3, 12).series(1.day()).take(7).map(|day| Vec::from_iter(starts(day)).join(" ")).collect()
}

#[test]
fn hours_are_read_as_people_write_them_and_cut_into_whole_slots() {
    let day = "08:00 13:30 14:30";
    for text in [
        "seg-sex 08:00-09:30,13:30-15:30; sab 08:00-09:00",
        " Segunda-feira a Sexta-feira: 8h às 9h30, 13h30 – 15h30 ;\r\n SÁBADO 8:00 - 9:00; ",
        "seg, ter, qua, qui e sex 13:30-15:30; seg-sáb 08:00-09:00",
        "seg-sex 8h-9h30 e 13h30-15h30; sab 8h-9h",
    ] {
        assert_eq!(week(text), [day, day, "", day, day, "08:00", ""], "{text}");
    }
    assert_eq!(week("sab-seg 23:00-24:00"), ["23:00", "", "", "", "", "23:00", "23:00"]);
}

#[test]
fn a_mistake_is_named() {
    for (text, named) in [
        ("mon 08:00-12:00", "\"mon\" is not a day"),
        ("08:00-12:00", "is not a day"),
        ("seg-sex", "has no hours"),
        ("seg 12:00-08:00", "does not end after it starts"),
        ("seg 08:00-25:00", "is not a period"),
        ("seg 08:00-12:00, sab 08:00-12:00", "a semicolon goes between days"),
        ("seg-sex 08:00-12:00; qua 11:00-13:00", "overlap on \"qua\""),
        (";", "no hours"),
    ] {
        let mistake = OpeningHours::parse(text, [].into()).unwrap_err();
        assert!(mistake.contains(named), "{text}: {mistake}");
    }
}

#[test]
fn a_time_must_lie_wholly_within_the_hours() {
    let hours = OpeningHours::parse("seg 08:00-10:00,10:00-12:00,13:00-14:00", [].into()).unwrap();
    let at = |time| zone().parse_instant(&format!("2040-03-12 {time}")).unwrap();
    let cover = |start, end| hours.cover(Interval { start: at(start), end: at(end) }, &zone());
    assert!(cover("08:00", "12:00") && cover("09:45", "10:15") && cover("13:30", "14:00"));
    assert!(
        !cover("07:59", "08:30") && !cover("11:30", "13:30") && !cover("12:00", "12:30") && !cover("14:00", "14:30")
    );
}

use agenda_domain::{
    practice::{ClosedDays, OpeningHours},
    values::{Interval, Zone},
};
use jiff::{SignedDuration, ToSpan, civil::date};

fn zone() -> Zone {
    Zone::named("America/Sao_Paulo").unwrap()
}

/// The starts of the hour-long slots of a week, from Monday.
fn week(text: &str) -> Vec<String> {
    let (hours, zone) = (OpeningHours::parse(text).unwrap(), zone());
    let starts = |day| {
        hours
            .slots(day, SignedDuration::from_hours(1), SignedDuration::from_hours(1), &zone)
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
        assert_eq!(week(text), [day, day, day, day, day, "08:00", ""], "{text}");
    }
    for text in ["seg qua sex 23:00-00:00,", "seg-qua-sex, 23h-24h", "segundas, quartas e sextas 23:00-24:00;"] {
        assert_eq!(week(text), ["23:00", "", "23:00", "", "23:00", "", ""], "{text}");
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
        ("seg 08:00-12:00, sab", "\"sab\" has no hours"),
        ("seg-sex 08:00-12:00; qua 11:00-13:00", "overlap on \"qua\""),
        (";", "no hours"),
    ] {
        let mistake = OpeningHours::parse(text).unwrap_err();
        assert!(mistake.contains(named), "{text}: {mistake}");
    }
}

#[test]
fn a_time_must_lie_wholly_within_the_hours() {
    let hours = OpeningHours::parse("seg 08:00-10:00,10:00-12:00,13:00-14:00").unwrap();
    let at = |time| zone().parse_instant(&format!("2040-03-12 {time}")).unwrap();
    let cover = |start, end| hours.cover(Interval { start: at(start), end: at(end) }, &zone());
    assert!(cover("08:00", "12:00") && cover("09:45", "10:15") && cover("13:30", "14:00"));
    assert!(
        !cover("07:59", "08:30") && !cover("11:30", "13:30") && !cover("12:00", "12:30") && !cover("14:00", "14:30")
    );
}

fn closed_in(year: i16, text: &str) -> Vec<String> {
    let mut closed = ClosedDays::default();
    closed.add(text).unwrap();
    let days = date(year, 1, 1).series(1.day()).take_while(|day| day.year() == year);
    days.filter(|day| closed.contains(*day)).map(|day| day.strftime("%d/%m").to_string()).collect()
}

#[test]
fn closed_days_are_dates_ranges_and_days_of_every_year() {
    let text = "2040-03-14, 30/12/2039 a 01/01/2040; 29/02, 31/12 até 02/01, 05/05/2041";
    assert_eq!(closed_in(2040, text), ["01/01", "02/01", "29/02", "14/03", "31/12"]);
    for wrong in ["31/02", "31/04/2040", "02/01/2041 a 01/01/2041", "26/12/2040 a 04/01", "natal"] {
        assert!(ClosedDays::default().add(wrong).unwrap_err().contains(wrong));
    }
}

#[test]
fn carnival_and_corpus_christi_follow_easter() {
    // Easter falls on 5 April 2026, on 25 April 2038, which is its latest, and on 18 April 2049, an exception to Gauss's rule.
    for (year, days) in
        [(2026, ["16/02", "17/02", "04/06"]), (2038, ["08/03", "09/03", "24/06"]), (2049, ["01/03", "02/03", "17/06"])]
    {
        assert_eq!(closed_in(year, "Carnaval, Corpus Christi"), days);
    }
}

use agenda_domain::values::{Zone, parse_date};
use jiff::civil::date;
use proptest::{prelude::*, sample::select};

fn sao_paulo() -> Zone {
    Zone::named("America/Sao_Paulo").unwrap()
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_way_to_write_a_time_is_the_same_instant(
        (year, month, day) in (2030..2100, 1..=12, 1..=28),
        (hour, minute) in (0..21, 0..60),
    ) {
        let (iso, day_first) = (format!("{year}-{month:02}-{day:02}"), format!("{day:02}/{month:02}/{year}"));
        let expected = format!("{iso}T{hour:02}:{minute:02}:00-03:00");
        let forms = [
            expected.clone(),
            format!("{iso}T{:02}:{minute:02}:00.000Z", hour + 3),
            format!("{iso}T{:02}:{minute:02}-0100", hour + 2),
            format!("{iso}T{hour:02}:{minute:02}:00.250"),
            format!("{iso} {hour:02}:{minute:02}"),
            format!("{day_first} {hour:02}:{minute:02}"),
            format!("{day_first}, {hour:02}:{minute:02}h"),
            format!("{day}/{month}/{year}  ÀS {hour}H{minute:02}"),
            format!("{day_first} - {hour}h{minute:02}min"),
        ];
        for form in forms {
            prop_assert_eq!(sao_paulo().parse_instant(&form).map(|instant| sao_paulo().iso(instant)), Ok(expected.clone()), "{}", form);
        }
    }

    #[test]
    fn whatever_is_accepted_is_shown_as_the_same_instant(
        text in "(19|20|29|99)[0-9]{2}-[01][0-9]-[0-3][0-9][ T][0-2][0-9][:h][0-6][0-9](Z|[+-][01][0-9]:00)?|\\PC{0,24}",
        zone in select(&["America/Sao_Paulo", "America/Manaus", "Europe/Lisbon"]),
    ) {
        let zone = Zone::named(zone).unwrap();
        // Before 1914 these zones' offsets had seconds, which ISO 8601 cannot show.
        if let Some(instant) = zone.parse_instant(&text).ok().filter(|instant| zone.date(*instant).year() > 1914) {
            prop_assert_eq!(zone.parse_instant(&zone.iso(instant)), Ok(instant));
        }
    }
}

#[test]
fn a_time_is_spoken_in_portuguese_in_the_clinics_zone() {
    let instant = sao_paulo().parse_instant("10/03/2040 às 9h").unwrap();
    assert_eq!(sao_paulo().spoken(instant), "sábado, 10/03/2040 às 09:00");
    assert_eq!(Zone::named("America/Rio_Branco").unwrap().iso(instant), "2040-03-10T07:00:00-05:00");
}

#[test]
fn the_when_of_a_result_is_read_back_unless_its_weekday_is_wrong() {
    let instant = sao_paulo().parse_instant("2040-03-14 14:00").unwrap();
    assert_eq!(sao_paulo().parse_instant(&sao_paulo().spoken(instant)), Ok(instant));
    assert!(sao_paulo().parse_instant("sexta-feira, 14/03/2040 às 14:00").unwrap_err().contains("dia da semana"));
}

#[test]
fn a_time_that_is_incomplete_impossible_or_ambiguous_is_refused() {
    let refused = [
        "2040-03-14",
        "14/03/2040",
        "14/03/40 14:00",
        "30/02/2040 10:00",
        "14/03/2040 24:00",
        "14/03/2040 14",
        "14/03/2040 14h3",
        "14/03/2040 14:00 am",
        "14/03/2040 14:00-15:00",
        "2040-03-14 14:00-15:00",
        "9999-12-30T00:00:00Z",
        "2018-11-04 00:30",
    ];
    for text in refused {
        assert!(sao_paulo().parse_instant(text).is_err(), "{text}");
    }
}

#[test]
fn a_date_keeps_the_day_that_was_written() {
    for text in [
        "1990-05-04",
        "04/05/1990",
        "4/5/1990",
        "04.05.1990",
        "04-05-1990",
        "1990/05/04",
        "1990-05-04T00:00:00.000Z",
        "1990-05-04T23:00:00",
    ] {
        assert_eq!(parse_date(text), Ok(date(1990, 5, 4)), "{text}");
    }
    for text in ["04/05/90", "05/24/1990", "31/04/1990", "1990-05-04 ontem"] {
        assert!(parse_date(text).is_err(), "{text}");
    }
}

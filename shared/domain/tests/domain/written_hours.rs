use agenda_domain::{
    practice::{ClosedDays, OpeningHours},
    values::{Zone, parse_date},
};
use jiff::{ToSpan, civil::date};
use proptest::{prelude::*, sample::select};

fn read(text: &str) -> String {
    OpeningHours::parse(text).map_or_else(|mistake| mistake, |hours| hours.to_string())
}

#[test]
fn hours_pasted_from_a_site_are_the_clean_forms() {
    for (written, clean) in [
        ("De segunda à sexta, das 7h às 19h. Aos sábados, das 8h ao meio-dia.", "seg-sex 7h-19h; sab 8h-12h"),
        ("2ª-feira a 5ª feira: 9 horas até 11 horas | 6ª 9.30-11", "seg-qui 9h-11h; sex 9h30-11h"),
        ("Segunda a sexta\r\n08:00 – 12:00\r\n14:00 – 18:00\r\nDomingo\r\nFechado", "seg-sex 8h-12h,14h-18h"),
        ("seg-dom 8-12, fechado aos domingos", "seg-sab 8h-12h"),
        ("sábado e domingo: fechado; seg-dom 8a12", "seg-sex 8h-12h"),
        ("ter 8h da manhã às 2h da tarde e 7 pm - meia-noite", "ter 8h-14h,19h-24h"),
        ("qua 10h-12h / 8h-10h / 12h-13h", "qua 8h-13h"),
        ("sex 2h-6h, 8h-12h", "sex 02:00-06:00,08:00-12:00"),
    ] {
        assert_eq!(read(written), OpeningHours::parse(clean).unwrap().to_string(), "{written}");
    }
    assert_eq!(read("qua 8-10/10-12"), "qua 08:00-12:00");
}

#[test]
fn what_could_be_misread_is_a_mistake_that_says_why() {
    for (written, named) in [
        ("seg 8h-12h e 1h30-6h", "write 13:30-18:00"),
        ("seg-sex 9-12; qua 2-5", "write 14:00-17:00"),
        ("seg-sex 8-6", "hours go from 0 to 24"),
        ("seg-sex\nsab 8-12", "\"seg-sex\" has no hours"),
        ("seg-sex 8-18 exceto qua", "is not a period"),
        ("seg-sex 8-18, almoço 12-13", "is not a period"),
        ("seg-sex 8-18, fechado 12-13", "is not a day"),
        ("seg-sex 8-12 13-18", "is not a period"),
        ("dom e feriados fechado", "\"feriados\" is not a day"),
        ("domingo fechado", "no hours"),
    ] {
        assert!(read(written).contains(named), "{written}: {}", read(written));
    }
}

/// The closed days of December 2040 and January 2041, and whether any is closed a year later.
fn closed(text: &str) -> Result<(String, bool), String> {
    let mut closed = ClosedDays::default();
    closed.add(text)?;
    let from = |year| date(year, 12, 1).series(1.day()).take(62).filter(|day| closed.contains(*day));
    Ok((Vec::from_iter(from(2040).map(|day| day.day().to_string())).join(" "), from(2041).next().is_some()))
}

#[test]
fn closed_days_share_their_month_and_year() {
    for (written, days, is_yearly) in [
        ("20 a 22/01", "20 21 22", true),
        ("20/01–22/01", "20 21 22", true),
        ("10-12/01", "10 11 12", true),
        ("de 20 até 22 de janeiro de 2041", "20 21 22", false),
        ("20/01 e 22/01", "20 22", true),
        ("18, 20 e 22/01/41", "18 20 22", false),
        ("24/12 e 02/01/2041", "24 2", false),
        ("24/12, 02/01/2041", "24 2", true),
        ("31/12 a 01/01/41", "31 1", false),
        ("2040-12-31-2041-01-01", "31 1", false),
        ("1º de jan.", "1", true),
    ] {
        assert_eq!(closed(written), Ok((days.to_owned(), is_yearly)), "{written}");
    }
    for (written, named) in [
        ("22/07 a 08/07", "write 08/07 a 22/07"),
        ("28 a 02/01", "more than half a year"),
        ("22/07 a 08/07/2041", "ends before it begins"),
        ("20", "is not a day"),
        ("20/01 a 22", "is not a day"),
        ("30 e 31/04", "is not a day"),
        ("20/01/2041 a 22/01", "is not a day"),
    ] {
        assert!(closed(written).is_err_and(|mistake| mistake.contains(named)), "{written}: {:?}", closed(written));
    }
    assert!(closed("01/11 a 31/03").is_ok());
}

#[test]
fn a_time_may_be_in_words() {
    let zone = Zone::default();
    let read = |time| zone.parse_instant(&format!("1º de Março de 2040 {time}")).map(|instant| zone.iso(instant));
    for (written, meant) in [
        ("às 14 horas", "14:00"),
        ("às 14 horas e 30 minutos", "14:30"),
        ("14hrs", "14:00"),
        ("às 2 da tarde", "14:00"),
        ("14h30 da tarde", "14:30"),
        ("8h da noite", "20:00"),
        ("9h da manhã", "09:00"),
        ("ao meio-dia", "12:00"),
        ("2:05 P.M.", "14:05"),
        ("12:30pm", "12:30"),
        ("12:30 AM", "00:30"),
    ] {
        assert_eq!(read(written), Ok(format!("2040-03-01T{meant}:00-03:00")), "{written}");
    }
    for unclear in ["14h da manhã", "12h da noite", "12h da manhã", "14:00 am", "2h ou 3h", "de tarde"] {
        assert!(read(unclear).is_err(), "{unclear}");
    }
    assert_eq!(parse_date("4 de maio de 1990"), Ok(date(1990, 5, 4)));
    assert!(parse_date("4 de maio").is_err());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_way_to_write_a_week_is_the_same_week(
        (opens, lunch, back, closes) in (6..10, 10..13, 13..16, 16..24),
        days in select(&["seg-sex", "Seg\u{2011}Sex", "2ª a 6ª", "de segunda até sexta-feira", "2a — 6a", "seg, ter, qua, qui e sex"]),
        after_days in select(&[" ", ": ", ", das ", " - ", " de ", "\n"]),
        unit in select(&["", "h", "hs", "hrs", " horas", ":00", "h00", ":00h", "H"]),
        until in select(&["-", "\u{2212}", " – ", " às ", " a ", " até "]),
        between in select(&[",", " e ", " / ", "/", " e das "]),
        next in select(&["; ", ", ", "\r\n", ". ", " e ", " | "]),
    ) {
        let period = |start, end| format!("{start}{unit}{until}{end}{unit}");
        let (morning, afternoon) = (period(opens, lunch), period(back, closes));
        let written = format!("{days}{after_days}{morning}{between}{afternoon}{next}Sáb{after_days}{morning}{next}domingo fechado");
        let morning = format!("{opens:02}:00-{lunch}:00");
        let weekdays = ["seg", "ter", "qua", "qui", "sex"].map(|day| format!("{day} {morning},{back}:00-{closes}:00; "));
        prop_assert_eq!(read(&written), format!("{}sab {morning}", weekdays.concat()), "{}", written);
    }

    #[test]
    fn hours_that_are_accepted_read_back_as_they_are_shown(text in "((seg|2ª|dom)[ :-](([0-9]|1[0-9]|24)(h|:30| pm)?[-a]([0-9]|1[0-9]|24)h?[,/; ]|fechado ){1,2}){1,2}") {
        if let Ok(hours) = OpeningHours::parse(&text) {
            prop_assert_eq!(OpeningHours::parse(&hours.to_string()), Ok(hours));
        }
    }
}

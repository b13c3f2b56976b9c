use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    fmt::temporal::Pieces,
    tz::{Offset, TimeZone},
};

use super::{
    day::with_month_in_digits,
    text::{Problem, fold},
    time::{YEARS, parse_date, parse_time_of_day, split_date},
    weekdays::SPOKEN,
};

const NOT_A_TIME: Problem = "deve ter data e hora que existam, como AAAA-MM-DDTHH:MM ou DD/MM/AAAA HH:MM";

/// The clinic's time zone, in which times are read and shown.
#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self::named(Self::DEFAULT_NAME).expect("the zones are bundled")
    }
}

impl Zone {
    pub const DEFAULT_NAME: &str = "America/Sao_Paulo";

    pub fn named(name: &str) -> Option<Self> {
        TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).map(Self)
    }

    pub fn name(&self) -> &str {
        self.0.iana_name().expect("a zone is found by its name")
    }

    /// Reads an instant, to the second. With no offset, it is the clinic's time.
    pub fn parse_instant(&self, text: &str) -> Result<Timestamp, Problem> {
        let instant = match text.parse::<Timestamp>() {
            // `14:00-15:00` is a range, though it parses as an offset that no zone has.
            Ok(instant) if YEARS.contains(&self.local(instant).year()) && !has_offset_beyond_any_zone(text) => instant,
            Ok(_) => return Err(NOT_A_TIME),
            Err(_) => self.parse_local(&fold(text))?,
        };
        Timestamp::from_second(instant.as_second()).map_err(|_| NOT_A_TIME)
    }

    fn parse_local(&self, text: &str) -> Result<Timestamp, Problem> {
        // An agent may hand back the `when` of a result.
        let weekday = SPOKEN.iter().position(|weekday| text.starts_with(&fold(weekday)));
        let text = if weekday.is_some() {
            text.trim_start_matches(|character: char| !character.is_ascii_digit())
        } else {
            text
        };
        let text = with_month_in_digits(text);
        let (date, rest) = split_date(&text).ok_or(NOT_A_TIME)?;
        if weekday.is_some_and(|weekday| weekday != date.weekday().to_monday_zero_offset() as usize) {
            return Err("tem um dia da semana que não é o dessa data");
        }
        if rest.is_empty() {
            return Err("tem só a data; informe também a hora");
        }
        let time = rest.trim_start_matches([' ', 't', ',']).trim_start_matches("- ");
        let local = date.to_datetime(parse_time_of_day(time).ok_or(NOT_A_TIME)?);
        let instant = self.0.to_ambiguous_timestamp(local).unambiguous();
        instant.map_err(|_| "cai na mudança do horário de verão; informe também o fuso, como -03:00")
    }

    /// Reads a provider's date and time of day, which are the clinic's.
    pub fn parse_date_and_time(&self, date: &str, time: &str) -> Option<Timestamp> {
        Some(self.instant(parse_date(date).ok()?, parse_time_of_day(time)?))
    }

    pub fn parse_birth_date(&self, text: &str, now: Timestamp) -> Result<Date, Problem> {
        parse_date(text)
            .and_then(|date| if date <= self.date(now) { Ok(date) } else { Err("não pode estar no futuro") })
    }

    pub fn local(&self, instant: Timestamp) -> DateTime {
        self.0.to_datetime(instant)
    }

    pub fn date(&self, instant: Timestamp) -> Date {
        self.local(instant).date()
    }

    pub fn instant(&self, date: Date, time: Time) -> Timestamp {
        // Only the last days of the year 9999 fail, and the parsers refuse those.
        self.0.to_timestamp(date.to_datetime(time)).unwrap_or(Timestamp::MAX)
    }

    /// As `2040-03-14T14:00:00-03:00`.
    pub fn iso(&self, instant: Timestamp) -> String {
        format!("{:.0}", instant.display_with_offset(self.0.to_offset(instant)))
    }

    /// As `quarta-feira, 14/03/2040 às 14:00`.
    pub fn spoken(&self, instant: Timestamp) -> String {
        let local = self.local(instant);
        format!("{} às {}", spoken_date(local.date()), local.strftime("%H:%M"))
    }

    /// Models often assume the wrong year, so the refusal of a past time tells them the date.
    pub fn past_problem(&self, now: Timestamp) -> String {
        format!("está no passado; na clínica, agora é {}", self.spoken(now))
    }
}

fn has_offset_beyond_any_zone(text: &str) -> bool {
    let offset = Pieces::parse(text).ok().and_then(|pieces| pieces.to_numeric_offset());
    offset.is_some_and(|offset| offset < Offset::constant(-12))
}

/// As `quarta-feira, 14/03/2040`.
pub fn spoken_date(day: Date) -> String {
    format!("{}, {}", SPOKEN[day.weekday().to_monday_zero_offset() as usize], day.strftime("%d/%m/%Y"))
}

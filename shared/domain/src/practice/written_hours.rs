//! Opening hours as a clinic writes them on its door: days, then their periods or `fechado`, and so on.

use std::ops::Range;

use jiff::civil::Time;

use crate::values::{Weekdays, fold, is_dash, parse_time_of_day};

const HOUR: i64 = 60;
const MINUTES_A_DAY: i64 = 24 * HOUR;
const CLOSED: [&str; 4] = ["fechado", "fechada", "fechados", "fechadas"];
/// What may stand around a period or a list of days, and says nothing.
const FILLERS: [&str; 16] =
    ["de", "da", "das", "aos", "nos", "nas", "e", ",", ":", ".", "|", "/", "•", "(", ")", LINE_BREAK];
const BETWEEN_PERIODS: [&str; 6] = [",", "/", "e", "|", "•", LINE_BREAK];
const UNTIL: [&str; 5] = ["-", "a", "as", "ao", "ate"];
const LINE_BREAK: &str = "¶";

/// Some days, with their periods in minutes from midnight. Closed days have none.
pub(super) struct Clause {
    pub days: Weekdays,
    pub periods: Vec<Range<i64>>,
}

/// A number, a word or a sign, with the space after it.
#[derive(Clone, Copy)]
struct Token<'a>(&'a str);

/// The error is for the operator.
pub(super) fn read_clauses(text: &str) -> Result<Vec<Clause>, String> {
    let mut clauses = Vec::new();
    for part in text.split(';').map(plain) {
        let tokens = tokens_of(&part);
        let mut rest = trimmed(&tokens);
        while !rest.is_empty() {
            let (clause, after) = read_clause(rest)?;
            clauses.push(clause);
            rest = trimmed(after);
        }
    }
    Ok(clauses)
}

fn read_clause<'t, 'a>(tokens: &'t [Token<'a>]) -> Result<(Clause, &'t [Token<'a>]), String> {
    let split = |tokens: &'t [Token<'a>], is_end: fn(&Token) -> bool| {
        tokens.split_at(tokens.iter().position(is_end).unwrap_or(tokens.len()))
    };
    let (days, rest) = split(tokens, |token| token.is_a_time() || token.is(&CLOSED));
    match rest.split_first() {
        None => Err(has_no_hours(days)),
        Some((closed, after)) if closed.is(&CLOSED) => {
            let (days, after) = if days.is_empty() { split(after, |it| it.is(&[LINE_BREAK])) } else { (days, after) };
            Ok((Clause { days: read_days(days)?, periods: Vec::new() }, after))
        }
        Some(_) => {
            let (times, after) = split(rest, |token| token.is_a_day() || token.is(&CLOSED));
            let periods = times.split(|token| token.is(&BETWEEN_PERIODS)).map(trimmed).filter(|it| !it.is_empty());
            Ok((Clause { days: read_days(days)?, periods: periods.map(read_period).collect::<Result<_, _>>()? }, after))
        }
    }
}

fn read_days(tokens: &[Token]) -> Result<Weekdays, String> {
    let days = trimmed(tokens);
    // The hours may be on the line below their days, but a line of days takes no other's hours.
    if let Some(end) = days.iter().position(|token| token.is(&[LINE_BREAK])) {
        return Err(has_no_hours(&days[..end]));
    }
    Weekdays::parse(&text_of(days)).map_err(|word| match word.as_str() {
        "" => "what begins with an hour is not a day; write the days first, as in seg-sex 08:00-12:00".to_owned(),
        _ => format!("\"{word}\" is not a day; use seg, ter, qua, qui, sex, sab or dom"),
    })
}

fn has_no_hours(days: &[Token]) -> String {
    format!("\"{}\" has no hours", text_of(days))
}

fn read_period(tokens: &[Token]) -> Result<Range<i64>, String> {
    let minutes = |tokens: &[Token]| {
        let time = text_of(tokens).replace('.', ":");
        let time = if time.bytes().all(|byte| byte.is_ascii_digit()) { time + "h" } else { time };
        let since_midnight = |time: &str| Some(parse_time_of_day(time)?.duration_since(Time::midnight()).as_mins());
        match time.strip_prefix("24").and_then(|rest| since_midnight(&format!("00{rest}"))) {
            Some(0) => Some(MINUTES_A_DAY),
            _ => since_midnight(&time),
        }
    };
    let until = tokens.iter().position(|token| token.is(&UNTIL));
    match until.and_then(|until| Some(minutes(&tokens[..until])?..minutes(trimmed(&tokens[until..]))?)) {
        Some(period) if period.end == 0 && period.start < MINUTES_A_DAY => Ok(period.start..MINUTES_A_DAY),
        Some(period) if period.start < period.end => Ok(period),
        Some(_) => Err(format!("\"{}\" does not end after it starts; hours go from 0 to 24", text_of(tokens))),
        None => Err(format!("\"{}\" is not a period such as 08:00-12:00", text_of(tokens))),
    }
}

/// `periods` are one day's, as written. Whoever puts 2h-6h after 8h-12h means the afternoon.
pub(super) fn misplaced_night(periods: &[Range<i64>]) -> Option<String> {
    let from_morning = periods.iter().skip_while(|period| !(6 * HOUR..12 * HOUR).contains(&period.start));
    let mut nights = from_morning.filter(|period| (HOUR..6 * HOUR).contains(&period.start));
    nights.next().map(|night| {
        let afternoon = |minutes| if minutes < 12 * HOUR { minutes + 12 * HOUR } else { minutes };
        let (night, meant) = (show(night, "-"), show(&(afternoon(night.start)..afternoon(night.end)), "-"));
        format!("{night} is before dawn; write {meant} for the afternoon, or put it before the morning's hours")
    })
}

pub(super) fn show(period: &Range<i64>, between: &str) -> String {
    [period.start, period.end].map(|minutes| format!("{:02}:{:02}", minutes / HOUR, minutes % HOUR)).join(between)
}

fn plain(text: &str) -> String {
    let folded = fold(&text.replace('\n', LINE_BREAK)).replace(is_dash, "-");
    let hours_by_name = [("meio-dia", "12h"), ("meio dia", "12h"), ("meia-noite", "24h"), ("meia noite", "24h")];
    hours_by_name.iter().fold(folded, |text, (name, hour)| text.replace(name, hour))
}

fn tokens_of(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let after = if first.is_alphabetic() {
            text.trim_start_matches(char::is_alphabetic)
        } else if first.is_ascii_digit() {
            let after = text.trim_start_matches(|character: char| character.is_ascii_digit());
            // 2ª is a day, and the a of 8a12 is not part of one.
            after.strip_prefix(['a', 'o', '°']).filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or(after)
        } else {
            &text[first.len_utf8()..]
        };
        let (token, after) = text.split_at(text.len() - after.trim_start().len());
        tokens.push(Token(token));
        text = after;
    }
    tokens
}

impl Token<'_> {
    fn is(&self, words: &[&str]) -> bool {
        words.contains(&self.0.trim_end())
    }

    fn is_a_time(&self) -> bool {
        self.0.trim_end().bytes().all(|byte| byte.is_ascii_digit())
    }

    fn is_a_day(&self) -> bool {
        Weekdays::parse(self.0).is_ok()
    }
}

fn trimmed<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let says_something = |token: &Token| !token.is(&FILLERS) && !token.is(&UNTIL);
    let first = tokens.iter().position(says_something).unwrap_or(tokens.len());
    &tokens[first..tokens.iter().rposition(says_something).map_or(first, |last| last + 1)]
}

fn text_of(tokens: &[Token]) -> String {
    String::from_iter(tokens.iter().map(|token| token.0)).trim_end().to_owned()
}

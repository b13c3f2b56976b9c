use jiff::civil::Date;

use super::text::{fold, is_dash};

pub(super) const SPOKEN: [&str; 7] =
    ["segunda-feira", "terça-feira", "quarta-feira", "quinta-feira", "sexta-feira", "sábado", "domingo"];
const NAMES: [&str; 7] = ["segunda", "terca", "quarta", "quinta", "sexta", "sabado", "domingo"];

/// Days of the week, from Monday.
#[derive(Clone, Copy)]
pub struct Weekdays([bool; 7]);

impl Weekdays {
    pub const ALL: Self = Self([true; 7]);

    /// Reads `seg,qua`, `seg qua sex`, `ter a qui`, `2ª a 6ª` or `segunda-feira e sábado`. The error is the word that is no day.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut plain = fold(text).replace(is_dash, "-").replace('.', "");
        for (written, meant) in
            [("-feiras", ""), ("-feira", ""), (" feira", ""), (" a ", "-"), (" ate ", "-"), (" -", "-"), ("- ", "-")]
        {
            plain = plain.replace(written, meant);
        }
        let day = |word: &str| {
            let found = NAMES.iter().position(|name| [name, &name[..3]].contains(&word.trim_end_matches('s')));
            let by_number = || (0..5).find(|day| word.strip_suffix(['a', 'o', '°']) == Some(&(day + 2).to_string()));
            found.or_else(by_number).ok_or_else(|| word.to_owned())
        };
        let mut days = [false; 7];
        for item in plain.split([',', ';', ' ', ':', '/']).filter(|item| !["", "e", "ou", "de"].contains(item)) {
            match item.split('-').filter(|word| !word.is_empty()).map(day).collect::<Result<Vec<_>, _>>()?[..] {
                [first, last] => (0..=(last + 7 - first) % 7).for_each(|offset| days[(first + offset) % 7] = true),
                // seg-qua-sex is a list.
                ref listed => listed.iter().for_each(|day| days[*day] = true),
            }
        }
        if days.contains(&true) { Ok(Self(days)) } else { Err(plain) }
    }

    pub fn contains(self, date: Date) -> bool {
        self.0[date.weekday().to_monday_zero_offset() as usize]
    }

    /// Each day as its distance from Monday.
    pub(crate) fn offsets(self) -> impl Iterator<Item = usize> {
        (0..7).filter(move |offset| self.0[*offset])
    }

    pub(crate) fn spoken_name(offset: usize) -> &'static str {
        SPOKEN[offset]
    }

    pub(crate) fn short_name(offset: usize) -> &'static str {
        &NAMES[offset][..3]
    }
}

//! The profile's sections `[agenda]`, `[[professional]]` and `[[service]]`.

use jiff::SignedDuration;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{
    closed::ClosedDays,
    hours::OpeningHours,
    people::{Professional, Service},
    setup::{Practice, USUAL_LONGEST_BLOCK_DAYS, days},
    title::Title,
};
use crate::{
    profile::{Minutes, Mistake, ProfileFile},
    values::{fold, format_price, trim},
};

pub const SECTIONS: &[&str] = &["agenda", "professional", "service"];
/// A name goes into a title of 255 characters, beside the patient's.
const MAX_NAME_CHARACTERS: usize = 100;
const QUOTE_EACH: &str = "; for several, give each its own quotes, as in [\"a\", \"b\"]";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sections {
    agenda: AgendaSection,
    professional: Vec<ProfessionalSection>,
    service: Vec<ServiceSection>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct AgendaSection {
    hours: Option<Spanned<String>>,
    national_holidays: Option<bool>,
    closed: Vec<Spanned<Value>>,
    longest_block_days: Option<u16>,
    slot_minutes: Option<Spanned<Minutes>>,
    all_day_events: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfessionalSection {
    name: Spanned<String>,
    #[serde(default)]
    aliases: Vec<Spanned<String>>,
    user_id: Option<Spanned<u64>>,
    calendar: Option<Spanned<String>>,
    hours: Option<Spanned<String>>,
    #[serde(default)]
    away: Vec<Spanned<Value>>,
    services: Option<Vec<Spanned<String>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServiceSection {
    name: Spanned<String>,
    #[serde(default)]
    aliases: Vec<Spanned<String>>,
    minutes: Spanned<Minutes>,
    price: Option<Spanned<Value>>,
    instructions: Option<String>,
}

impl Practice {
    /// What a profile makes of the practice that the settings describe.
    pub fn with_profile(mut self, file: &ProfileFile) -> Result<Self, Mistake> {
        let Sections { agenda, professional, service } = file.read()?;
        self.has_profile = true;
        self.hours = read_hours(file, agenda.hours.as_ref())?.or(self.hours);
        if let Some(minutes) = &agenda.slot_minutes {
            self.slot = read_length(file, minutes)?;
        }
        if let Some(choice) = &agenda.all_day_events {
            self.all_day_events_block = match fold(choice.as_ref()).replace(['_', '-'], " ").as_str() {
                "block" => true,
                "as marked" => false,
                _ => return Err(file.mistake(choice.span(), "all_day_events must be \"block\" or \"as marked\"")),
            };
        }
        // Even with 0 days, an appointment that began earlier today still takes its time.
        self.look_back = days(agenda.longest_block_days.unwrap_or(USUAL_LONGEST_BLOCK_DAYS).max(1));
        add_days(file, &agenda.closed, &mut self.listed_closed)?;
        self.closed = self.listed_closed.clone();
        if agenda.national_holidays.unwrap_or(true) {
            self.closed = self.closed.with_national_holidays();
        }
        for section in &service {
            self.services.push(self.read_service(file, section)?);
        }
        for section in &professional {
            self.professionals.push(self.read_professional(file, section)?);
        }
        self.services
            .iter()
            .zip(&service)
            .try_for_each(|(service, section)| self.check_offer(file, service, section))?;
        Ok(self)
    }

    /// A service that nobody can give would read as a full agenda, for ever.
    fn check_offer(&self, file: &ProfileFile, service: &Service, section: &ServiceSection) -> Result<(), Mistake> {
        let able = self.professionals.iter().filter(|one| one.offers(service)).map(|one| &one.hours);
        let hours = able.chain(self.hours.iter().filter(|_| self.professionals.is_empty()));
        match hours.map(OpeningHours::longest_stretch).max() {
            None if self.has_hours() => {
                Err(file.mistake(section.name.span(), "no professional has this among their services"))
            }
            Some(longest) if longest < service.length => Err(file.mistake(
                section.minutes.span(),
                format!("the longest stretch of hours in which it could take place has {} minutes", longest.as_mins()),
            )),
            _ => Ok(()),
        }
    }

    fn read_service(&self, file: &ProfileFile, section: &ServiceSection) -> Result<Service, Mistake> {
        let name = read_name(file, &section.name)?;
        for given in [&section.name].into_iter().chain(&section.aliases) {
            if self.services.iter().any(|other| other.is_called(given.as_ref())) {
                return Err(file.mistake(given.span(), "another service has this name"));
            }
        }
        Ok(Service {
            mention: Title::of(&name),
            name,
            aliases: read_aliases(file, &section.aliases)?,
            length: read_length(file, &section.minutes)?,
            price: section.price.as_ref().map(|price| read_price(file, price)).transpose()?.flatten(),
            instructions: section.instructions.as_deref().and_then(unless_blank),
        })
    }

    fn read_professional(&self, file: &ProfileFile, section: &ProfessionalSection) -> Result<Professional, Mistake> {
        let name = read_name(file, &section.name)?;
        if self.professionals.iter().any(|other| fold(&other.name) == fold(&name)) {
            return Err(file.mistake(section.name.span(), "another professional has this name"));
        }
        if let Some(id) = &section.user_id
            && self.professionals.iter().any(|other| other.user_id == Some(*id.as_ref()))
        {
            return Err(file.mistake(id.span(), "another professional has this user_id"));
        }
        let hours = read_hours(file, section.hours.as_ref())?.or_else(|| self.hours.clone());
        let no_hours =
            || file.mistake(section.name.span(), format!("{name} has no hours; give hours here, or under [agenda]"));
        let service_named = |given: &Spanned<String>| {
            let service = self.services.iter().find(|service| service.is_called(given.as_ref()));
            let hint = if given.as_ref().contains(',') { QUOTE_EACH } else { "" };
            let unknown =
                || file.mistake(given.span(), format!("no [[service]] is named \"{}\"{hint}", given.as_ref()));
            service.map(|service| service.name.clone()).ok_or_else(unknown)
        };
        let aliases = read_aliases(file, &section.aliases)?;
        let mut away = ClosedDays::default();
        add_days(file, &section.away, &mut away)?;
        Ok(Professional {
            hours: hours.ok_or_else(no_hours)?,
            services: section.services.as_ref().map(|names| names.iter().map(service_named).collect()).transpose()?,
            mentions: [&name].into_iter().chain(&aliases).map(|mention| Title::of(mention)).collect(),
            user_id: section.user_id.as_ref().map(|id| *id.as_ref()),
            calendar: section.calendar.as_ref().map(|id| self.read_calendar(file, id)).transpose()?,
            name,
            aliases,
            away,
        })
    }

    fn read_calendar(&self, file: &ProfileFile, given: &Spanned<String>) -> Result<String, Mistake> {
        let id = trim(given.as_ref());
        if id.is_empty() || id.contains(|character: char| character.is_whitespace() || character == '/') {
            return Err(file.mistake(given.span(), "give the calendar's id, which looks like an email address"));
        }
        if self.professionals.iter().flat_map(|other| &other.calendar).any(|other| other.eq_ignore_ascii_case(id)) {
            return Err(file.mistake(given.span(), "another professional has this calendar"));
        }
        Ok(id.to_owned())
    }
}

fn read_name(file: &ProfileFile, given: &Spanned<String>) -> Result<String, Mistake> {
    let name = trim(given.as_ref());
    if Title::of(name).is_empty() || name.chars().count() > MAX_NAME_CHARACTERS {
        return Err(file.mistake(given.span(), "a name must have a word, and at most 100 characters"));
    }
    Ok(name.to_owned())
}

fn read_aliases(file: &ProfileFile, given: &[Spanned<String>]) -> Result<Vec<String>, Mistake> {
    if let Some(several) = given.iter().find(|alias| alias.as_ref().contains([',', ';'])) {
        file.slip(several.span(), Some(format!("an alias has no comma or semicolon in it{QUOTE_EACH}")))?;
    }
    given.iter().map(|alias| read_name(file, alias)).collect()
}

fn read_length(file: &ProfileFile, given: &Spanned<Minutes>) -> Result<SignedDuration, Mistake> {
    match given.as_ref() {
        Minutes(minutes @ 1..=1_440) => Ok(SignedDuration::from_mins((*minutes).into())),
        _ => Err(file.mistake(given.span(), "minutes must be from 1 to 1440")),
    }
}

fn unless_blank(text: &str) -> Option<String> {
    Some(trim(text).to_owned()).filter(|text| !text.is_empty())
}

/// A text is shown as it is, and a number as reais.
fn read_price(file: &ProfileFile, given: &Spanned<Value>) -> Result<Option<String>, Mistake> {
    // TOML reads 1.250 as one and a quarter.
    let is_plain = |written: &str| written.split_once('.').is_none_or(|(_, cents)| cents.len() <= 2);
    match given.as_ref() {
        Value::String(text) => Ok(unless_blank(text)),
        _ => match Some(file.as_written(given.span())).filter(|written| is_plain(written)).and_then(format_price) {
            None => Err(file.mistake(given.span(), "give the price as a text, such as \"R$ 1.250,00\"")),
            price => Ok(price),
        },
    }
}

fn read_hours(file: &ProfileFile, given: Option<&Spanned<String>>) -> Result<Option<OpeningHours>, Mistake> {
    let Some(text) = given else { return Ok(None) };
    let (hours, slip) =
        OpeningHours::parse_with_slip(text.as_ref()).map_err(|cause| file.mistake(text.span(), cause))?;
    file.slip(text.span(), slip).map(|()| Some(hours))
}

fn add_days(file: &ProfileFile, entries: &[Spanned<Value>], days: &mut ClosedDays) -> Result<(), Mistake> {
    entries.iter().try_for_each(|entry| {
        // TOML has dates of its own, which need no quotes.
        let text = entry.as_ref().as_str().map_or_else(|| entry.as_ref().to_string(), str::to_owned);
        if text.contains(':') {
            return Err(
                file.mistake(entry.span(), "only whole days go here; block part of a day with a row in the agenda")
            );
        }
        file.slip(entry.span(), days.add_with_slip(&text).map_err(|cause| file.mistake(entry.span(), cause))?)
    })
}

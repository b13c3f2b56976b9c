use std::ops::Range;

use jiff::{SignedDuration, civil::Date};

use super::{closed::ClosedDays, hours::OpeningHours, title::Title};
use crate::{catalog::CatalogItem, values::fold};

#[derive(Clone, Debug)]
pub struct Professional {
    pub name: String,
    /// Their user in the clinic's system.
    pub user_id: Option<u64>,
    /// The id of their own calendar, where the clinic's system has several.
    pub calendar: Option<String>,
    pub(super) aliases: Vec<String>,
    /// The name and the aliases, as they are looked for in a title.
    pub(super) mentions: Vec<Title>,
    pub(super) hours: OpeningHours,
    pub(super) away: ClosedDays,
    /// `None` for all.
    pub(super) services: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Service {
    pub name: String,
    /// What patients may call it. Results never show them.
    pub(super) aliases: Vec<String>,
    pub(super) instructions: Option<String>,
    pub(super) mention: Title,
    pub length: SignedDuration,
    pub(super) price: Option<String>,
}

impl Professional {
    /// Where a title names them: by the name, else by an alias.
    pub fn mention_in(&self, title: &Title) -> Option<Range<usize>> {
        self.mentions.iter().find_map(|mention| title.find(mention))
    }

    pub fn is_away_on(&self, day: Date) -> bool {
        self.away.contains(day)
    }

    pub(super) fn offers(&self, service: &Service) -> bool {
        self.services.as_ref().is_none_or(|names| names.contains(&service.name))
    }

    pub(super) fn describe(&self, today: Date) -> Vec<String> {
        let mut lines = vec![format!("{} works {}.", self.name, self.hours)];
        let user = self.user_id.map(|id| format!("user {id}, or ")).unwrap_or_default();
        let names = Vec::from_iter([&self.name].into_iter().chain(&self.aliases).map(|name| format!("\"{name}\"")));
        lines.push(format!("  Has the rows with {user}{} in the title.", names.join(" or ")));
        lines.extend(self.calendar.as_ref().map(|id| format!("  Has all that is in the calendar {id}.")));
        let offers = |names: &Vec<String>| if names.is_empty() { "no service".to_owned() } else { names.join(", ") };
        lines.extend(self.services.as_ref().map(|names| format!("  Offers: {}.", offers(names))));
        lines.push(format!("  Away: {}.", self.away.describe_next(today)));
        lines
    }
}

impl Service {
    pub(super) fn is_called(&self, given: &str) -> bool {
        [&self.name].into_iter().chain(&self.aliases).any(|name| fold(name) == fold(given))
    }

    pub(super) fn describe(&self) -> Vec<String> {
        let price = self.price.as_ref().map(|price| format!("  Price: {price}"));
        let instructions = self.instructions.as_ref().map(|text| format!("  Instructions: {text}"));
        let length = format!("{} takes {} minutes.", self.name, self.length.as_mins());
        let aliases = (!self.aliases.is_empty()).then(|| format!("  Also called: {}", self.aliases.join(", ")));
        [length].into_iter().chain(aliases).chain(price).chain(instructions).collect()
    }

    pub(super) fn item(&self) -> CatalogItem {
        CatalogItem {
            minutes: Some(self.length.as_mins()),
            price: self.price.clone(),
            ..CatalogItem::named(&self.name)
        }
    }
}

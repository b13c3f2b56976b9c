//! Reading a profile, whose sections besides `[rules]` belong to one provider.

use std::{fs::File, io::Read};

use agenda_domain::{
    profile::{Fact, MAX_PROFILE_BYTES, Mistake, ProfileFile},
    settings::{Environment, Variables},
};
use jiff::civil::Date;

use crate::{
    Vendor,
    provider::{Entry, Provider},
    vendors,
};

/// The text of a profile's file. It has yet to pass [`check_profile`].
pub fn read_profile_file(path: &str) -> Result<String, Mistake> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_PROFILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    match read.map_err(|error| Mistake::of_the_file(format!("the file cannot be read ({error})")))? {
        length if length > MAX_PROFILE_BYTES => Err(Mistake::too_large()),
        _ => String::from_utf8(bytes)
            .map_err(|_| Mistake::of_the_file("the file is not UTF-8 text; save it again with that encoding")),
    }
}

/// What a profile says, in lines for the operator. With no `PROVIDER` set, its sections tell whose it is.
pub fn check_profile(text: &str, environment: Environment, today: Date) -> Result<Vec<String>, Mistake> {
    let (file, variables, checkers) =
        (ProfileFile::parse(text)?.refusing_slips(), Variables(environment), vendors::all::<Checker>());
    let owner_of = |section: &str| checkers.iter().find(|checker| checker.sections.contains(&section));
    let named = variables
        .get("PROVIDER")
        .and_then(|id| checkers.iter().find(|checker| checker.vendor.id.eq_ignore_ascii_case(&id)));
    let checker = named.or_else(|| file.sections().iter().find_map(|section| owner_of(section.as_ref())));
    for section in file.sections() {
        let name = section.as_ref();
        let cause = match (owner_of(name), checker) {
            (Some(owner), Some(checker)) if owner.vendor.id == checker.vendor.id => continue,
            (Some(owner), Some(checker)) => {
                format!("[{name}] is for {}, and this profile is for {}", owner.vendor.name, checker.vendor.name)
            }
            _ => {
                let known = Vec::from_iter(checkers.iter().flat_map(|checker| checker.sections).copied());
                format!("unknown section `{name}`; every key goes under one of: rules, facts, {}", known.join(", "))
            }
        };
        return Err(file.mistake(section.span(), cause));
    }
    let own = checker.map(|checker| (checker.describe)(&file, &variables, today)).transpose()?;
    Ok(file
        .rules
        .describe()
        .into_iter()
        .chain(own.into_iter().flatten())
        .chain(file.facts.iter().map(Fact::describe))
        .collect())
}

struct Checker {
    vendor: &'static Vendor,
    sections: &'static [&'static str],
    describe: fn(&ProfileFile, &Variables, Date) -> Result<Vec<String>, Mistake>,
}

impl Entry for Checker {
    fn of<P: Provider>() -> Self {
        Self { vendor: P::VENDOR, sections: P::PROFILE_SECTIONS, describe: P::describe_profile }
    }
}

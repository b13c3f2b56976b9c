//! Reading a profile, whose sections besides `[rules]` belong to one provider.

use std::{fs::File, io::Read};

use agenda_domain::{
    profile::{Fact, MAX_PROFILE_BYTES, Mistake, ProfileFile},
    settings::{Environment, Variables},
};
use jiff::civil::Date;

use crate::{provider::Connector, vendors::CONNECTORS};

/// The text of a profile's file. It has yet to pass [`check_profile`].
pub fn read_profile_file(path: &str) -> Result<String, Mistake> {
    let mut bytes = Vec::new();
    // UTF-16 takes up to twice the bytes, and its byte order mark.
    let most = 2 * MAX_PROFILE_BYTES + 2;
    let read = File::open(path).and_then(|file| file.take(most as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| Mistake::of_the_file(format!("the file cannot be read ({error})")))?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, ..) if bytes.len() > most || text.len() > MAX_PROFILE_BYTES => Err(Mistake::too_large()),
        (_, _, true) => Err(Mistake::of_the_file("the file is not UTF-8 text; save it again with that encoding")),
        (text, ..) => Ok(text.into_owned()),
    }
}

/// What a profile says, in lines for the operator. With no `PROVIDER` set, its sections tell whose it is.
pub fn check_profile(text: &str, environment: Environment, today: Date) -> Result<Vec<String>, Mistake> {
    let (file, variables) = (ProfileFile::parse(text)?.refusing_slips(), Variables(environment));
    let provider = variables.get("PROVIDER").unwrap_or_default();
    let named = CONNECTORS.iter().find(|connector| connector.vendor.id.eq_ignore_ascii_case(&provider));
    let by_its_sections = || {
        let candidates = providers_with(file.sections().first()?.as_ref());
        candidates.min_by_key(|connector| check_sections(&file, Some(connector)).is_err())
    };
    let connector = named.or_else(by_its_sections);
    check_sections(&file, connector)?;
    let own = connector.map_or(Ok(Vec::new()), |connector| (connector.describe_profile)(&file, &variables, today))?;
    Ok(file.rules.describe().into_iter().chain(own).chain(file.facts.iter().map(Fact::describe)).collect())
}

pub(crate) fn check_sections(file: &ProfileFile, connector: Option<&Connector>) -> Result<(), Mistake> {
    let is_known = |name: &str| connector.is_some_and(|connector| connector.profile_sections.contains(&name));
    let Some(section) = file.sections().iter().find(|section| !is_known(section.as_ref())) else {
        return connector.map_or(Ok(()), |connector| file.refuse_keys(connector.unusable_keys, connector.vendor.name));
    };
    let name = section.as_ref();
    let others = Vec::from_iter(providers_with(name).map(|connector| connector.vendor.name));
    let cause = match connector {
        Some(connector) if !others.is_empty() => {
            format!("[{name}] is for {}, and this profile is for {}", others.join(" or "), connector.vendor.name)
        }
        _ => {
            let mut known = vec!["rules", "facts"];
            for section in CONNECTORS.iter().flat_map(|connector| connector.profile_sections) {
                known.extend((!known.contains(section)).then_some(section));
            }
            format!("unknown section `{name}`; every key goes under one of: {}", known.join(", "))
        }
    };
    Err(file.mistake(section.span(), cause))
}

fn providers_with(section: &str) -> impl Iterator<Item = &'static Connector> {
    CONNECTORS.iter().filter(move |connector| connector.profile_sections.contains(&section))
}

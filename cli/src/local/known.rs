//! Which variables exist: those that a new clinic's file shows, set or commented out, for any provider.

use agenda_providers::Vendor;
use anyhow::{Result, bail};
use strsim::normalized_damerau_levenshtein as likeness;

use super::Local;

/// The lines that every provider's `agenda.env` begins with. `agenda init` fills in the braces.
pub(crate) const COMMON_VARIABLES: &str = include_str!("common.env");
const LIKE_A_SLIP: f64 = 0.8;

fn names_in(lines: &'static str) -> impl Iterator<Item = &'static str> {
    lines
        .lines()
        .filter_map(|line| Some(line.trim_start_matches('#').split_once('=')?.0))
        .filter(|name| is_a_name(name))
}

fn all_names() -> impl Iterator<Item = &'static str> {
    names_in(COMMON_VARIABLES).chain(Vendor::all().flat_map(|vendor| names_in(vendor.template.variables)))
}

fn is_a_name(text: &str) -> bool {
    (1..=40).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

fn first_word(name: &str) -> Option<&str> {
    name.split_once('_').map(|(word, _)| word)
}

impl Local {
    /// A misspelt variable would leave its setting at the default, in silence.
    pub(crate) fn refuse_unknown_variables(&self) -> Result<()> {
        let own_names =
            names_in(COMMON_VARIABLES).chain(names_in(self.vendor().map_or("", |it| it.template.variables)));
        let own_beginnings = Vec::from_iter(own_names.filter_map(first_word));
        let mut problems = Vec::new();
        for name in self.variables.keys().filter(|name| !all_names().any(|known| known == *name)) {
            let capitals = name.to_uppercase();
            let scored = all_names().map(|known| (likeness(&capitals, known), known));
            let (score, nearest) = scored.max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default();
            let begins_as_ours = first_word(&capitals).is_some_and(|word| own_beginnings.contains(&word));
            if score >= LIKE_A_SLIP || begins_as_ours && is_a_name(&capitals) {
                problems.push(format!("{name} is no setting; you probably meant {nearest}"));
            } else if self.folder.is_some() {
                // The process has other programs' variables too. A clinic's file has not.
                problems.push(stray(name));
            }
        }
        if !problems.is_empty() {
            bail!(problems.join(". "));
        }
        Ok(())
    }
}

fn stray(name: &str) -> String {
    if !is_a_name(name) {
        // It may be a token that ends in `=`, pasted on a line of its own.
        "a line begins with what is no setting's name; write each as NAME='value'".to_owned()
    } else if name.starts_with("AWS_") {
        format!("{name} is no setting of a clinic; give it to the server's process")
    } else {
        format!("{name} is no setting; remove it, or see docs/settings.md")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use agenda_providers::Setup;

    use super::*;
    use crate::local::env_file;

    #[test]
    fn every_variable_that_is_read_stands_in_a_template() {
        for vendor in Vendor::all() {
            let mut variables = env_file::parse(vendor.template.variables).unwrap();
            let common = [("CLINIC_ID", "teste"), ("PROVIDER", vendor.id), ("CLINIC_PROFILE", "profile.toml")];
            let given = common.iter().chain(vendor.template.to_fill_in);
            variables.extend(given.map(|&(name, value)| (name.into(), value.into())));
            let asked = Mutex::new(vec![vendor.token_variable.to_owned()]);
            let recording = |name: &str| {
                asked.lock().unwrap().push(name.to_owned());
                variables.get(name).cloned()
            };
            Setup::read(&recording).unwrap();
            let mut asked = asked.into_inner().unwrap();
            asked.retain(|name| !all_names().any(|known| known == name));
            assert_eq!(asked, ["AWS_SAM_LOCAL"], "{}", vendor.id);
        }
    }
}

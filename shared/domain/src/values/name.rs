use super::{Problem, fold, trim};

const MAX_CHARACTERS: usize = 200;
const PARTICLES: [&str; 6] = ["da", "de", "do", "das", "dos", "e"];

/// A patient's name. Two are equal when they differ only in case, accents, spacing or particles.
#[derive(Clone)]
pub struct Name {
    given: String,
    comparable: String,
}

impl Name {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let given = trim(text);
        if given.chars().count() > MAX_CHARACTERS {
            return Err("deve ter no máximo 200 caracteres");
        }
        let comparable = fold(given).split(' ').filter(|word| !PARTICLES.contains(word)).collect::<Vec<_>>().join(" ");
        if comparable.is_empty() {
            return Err("deve ser o nome do paciente");
        }
        Ok(Self { given: given.to_owned(), comparable })
    }

    pub fn as_given(&self) -> &str {
        &self.given
    }

    pub fn comparable(&self) -> &str {
        &self.comparable
    }

    pub fn first_name(&self) -> &str {
        self.given.split_whitespace().next().unwrap_or_default()
    }

    pub fn has_first_name_of(&self, other: &Self) -> bool {
        self.comparable.split(' ').next() == other.comparable.split(' ').next()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.comparable == other.comparable
    }
}

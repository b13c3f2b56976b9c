use super::items::{CatalogItem, MAX_ITEMS};
use crate::{Code, ToolError, values::fold};

/// The one item that `name` means: an exact name first, else a part. The error lists the choices.
pub fn pick<'a>(catalog: &'a [CatalogItem], argument: &str, name: &str) -> Result<&'a CatalogItem, ToolError> {
    let name = fold(name);
    pick_by(catalog, argument, &[&|item| item == name, &|item| item.contains(&name), &|item| has_words(item, &name)])
}

/// The one item whose folded name passes the first of `tests` that any passes.
pub(super) fn pick_by<'a>(
    catalog: &'a [CatalogItem],
    argument: &str,
    tests: &[&dyn Fn(&str) -> bool],
) -> Result<&'a CatalogItem, ToolError> {
    let folded = Vec::from_iter(catalog.iter().map(|item| (fold(&item.name), item)));
    let passing = |test: &&dyn Fn(&str) -> bool| {
        Vec::from_iter(folded.iter().filter(|(name, _)| test(name)).map(|(_, item)| *item))
    };
    let is_one =
        |one: &CatalogItem, other: &CatalogItem| one == other || one.code().is_some() && one.code() == other.code();
    match tests.iter().map(passing).find(|matches| !matches.is_empty()) {
        Some(matches) if matches.iter().all(|item| is_one(item, matches[0])) => Ok(matches[0]),
        Some(matches) => Err(unclear(argument, "corresponde a mais de um item da clínica", matches)),
        None => Err(unclear(argument, "não corresponde a nenhum item da clínica", catalog)),
    }
}

/// The error for an argument that names no one item, with the `choices` that it could name.
pub(crate) fn unclear<'a>(
    argument: &str,
    problem: &str,
    choices: impl IntoIterator<Item = &'a CatalogItem>,
) -> ToolError {
    let mut choices = choices.into_iter();
    let show = |item: &CatalogItem| item.code().map_or(item.name.clone(), |code| format!("{} ({code})", item.name));
    let shown = Vec::from_iter(choices.by_ref().take(MAX_ITEMS).map(show)).join("; ");
    let rest = if choices.next().is_some() { " Veja os demais com consultar_catalogo." } else { "" };
    ToolError::unchanged(
        Code::ValidationError,
        format!("{argument} {problem}. Chame de novo com um destes: {shown}.{rest}"),
    )
}

pub(super) fn words(folded: &str) -> impl Iterator<Item = &str> {
    folded.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether every word of `query` is in `name`. Both are folded.
pub(super) fn has_words(name: &str, query: &str) -> bool {
    query.split(' ').all(|word| name.contains(word))
}

/// Whether each word of `query` begins a word of `name`. Both are folded.
pub(super) fn begins_words(name: &str, query: &str) -> bool {
    words(query).all(|start| words(name).any(|word| word.starts_with(start)))
}

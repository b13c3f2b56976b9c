//! What release 71b6375 offered and stored, which every later version must honour. Format 1 is from release 4004f07.
//!
//! The data files were recorded once, from those releases' binaries and template. Never regenerate or edit them: clinics
//! run on what they hold, so a failure here is mended in the product.

mod commands;
mod file;
mod format_2;
mod klingo_ledger;
mod ledger;
mod profiles;
mod stack;
mod tools;
mod zpro_ledger;

use crate::support::*;

fn fixture(name: &str) -> String {
    format!("{}/tests/contract/released/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// An object of texts, as settings or headers.
fn pairs(object: &Value) -> Vec<(&str, &str)> {
    fields(object).map(|(name, value)| (name.as_str(), value.as_str().unwrap())).collect()
}

/// The fields of an object, or none.
fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// The items of a list, or none.
fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The items of `list` that `other` lacks.
fn lacking<'a>(list: &'a Value, other: &'a Value) -> impl Iterator<Item = &'a Value> {
    items(list).iter().filter(|item| !items(other).contains(item))
}

/// Whether a list of choices, where none means any value, refuses something that it took.
fn narrows(released: &Value, now: &Value) -> bool {
    !now.is_null() && (released.is_null() || lacking(released, now).next().is_some())
}

/// A copy with `value` at a JSON pointer. `null` removes the field.
fn edited(original: &Value, pointer: &str, value: Value) -> Value {
    let (mut copy, (parent, name)) = (original.clone(), pointer.rsplit_once('/').unwrap());
    let parent = copy.pointer_mut(parent).and_then(Value::as_object_mut).expect(pointer);
    match value {
        Value::Null => drop(parent.remove(name).expect(pointer)),
        value => drop(parent.insert(name.to_owned(), value)),
    }
    copy
}

#[track_caller]
fn assert_unbroken(breaks: &[String]) {
    assert!(breaks.is_empty(), "this breaks what was released:\n{}", breaks.join("\n"));
}

/// Makes each edit to `released` alone. `breaks` must report it once, in these words, or with no words not at all.
#[track_caller]
fn assert_judges(breaks: fn(&Value, &Value) -> Vec<String>, released: &Value, edits: &[(&str, Value, Option<&str>)]) {
    for (pointer, value, words) in edits {
        let found = breaks(released, &edited(released, pointer, value.clone()));
        let as_expected = match words {
            Some(words) => found.len() == 1 && found[0].contains(words),
            None => found.is_empty(),
        };
        assert!(as_expected, "{pointer} = {value} should give {words:?}, and gave {found:?}");
    }
}

//! The parameters of `template.yaml`, and the values that CloudFormation lets through.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;
use serde_norway::Value;

pub(super) const TEMPLATE: &str = include_str!("../../../template.yaml");

pub(super) struct Parameter {
    pub(super) name: String,
    /// The variable that it sets, if it sets any: `ClinicId` gives `CLINIC_ID`.
    pub(super) variable: String,
    pub(super) declaration: Value,
    pattern: Option<Regex>,
}

pub(super) fn parameters() -> Result<Vec<Parameter>> {
    let mut template: BTreeMap<String, Value> = serde_norway::from_str(TEMPLATE)?;
    let declared = template.remove("Parameters").context("the template has no parameters")?;
    let declared: BTreeMap<String, Value> = serde_norway::from_value(declared)?;
    declared.into_iter().map(|(name, declaration)| Parameter::new(name, declaration)).collect()
}

impl Parameter {
    fn new(name: String, declaration: Value) -> Result<Self> {
        let pattern = declaration["AllowedPattern"].as_str().map(|pattern| Regex::new(&format!("^(?:{pattern})$")));
        Ok(Self { variable: variable_of(&name), name, pattern: pattern.transpose()?, declaration })
    }

    /// Empty when any value is allowed.
    pub(super) fn choices(&self) -> Vec<String> {
        self.declaration["AllowedValues"].as_sequence().into_iter().flatten().map(text_of).collect()
    }

    pub(super) fn check_choice(&self, value: &str) -> Result<()> {
        let (name, choices) = (&self.name, self.choices());
        if choices.is_empty() || choices.iter().any(|choice| choice == value) {
            return Ok(());
        }
        let hint = match value {
            "True" | "False" => format!(", since SAM sends TOML's {} as {value}", value.to_lowercase()),
            _ => String::new(),
        };
        bail!("{name} must be exactly one of {choices:?}{hint}")
    }

    /// Its pattern, or its range.
    pub(super) fn check_form(&self, value: &str) -> Result<()> {
        let Self { name, declaration, pattern, .. } = self;
        if let Some(pattern) = pattern {
            ensure!(pattern.is_match(value), "{name} {}", text_of(&declaration["ConstraintDescription"]));
        }
        if declaration["Type"] == "Number" {
            let number: f64 = value.parse().ok().with_context(|| format!("{name} must be a number"))?;
            let bound = |key| declaration[key].as_f64();
            let (least, most) = (bound("MinValue").unwrap_or(f64::MIN), bound("MaxValue").unwrap_or(f64::MAX));
            ensure!(number >= least, "{name} must be {least} or more");
            ensure!(number <= most, "{name} must be {most} or less");
        }
        Ok(())
    }
}

/// CloudFormation takes `30` and `"30"` alike.
pub(super) fn text_of(scalar: &Value) -> String {
    match scalar {
        Value::Number(number) => number.to_string(),
        _ => scalar.as_str().unwrap_or_default().to_owned(),
    }
}

fn variable_of(parameter: &str) -> String {
    let mut variable = String::new();
    for letter in parameter.chars() {
        if letter.is_ascii_uppercase() && !variable.is_empty() {
            variable.push('_');
        }
        variable.push(letter.to_ascii_uppercase());
    }
    variable
}

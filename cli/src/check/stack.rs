//! A stack's parameters, judged as the template and then its functions would judge them.

use agenda_aws::{function_name, functions_of};
use agenda_providers::Setup;
use anyhow::{Context, Result, anyhow, ensure};

use super::{overrides::Overrides, template};
use crate::report::Verdict;

const LONGEST_FUNCTION_NAME: usize = 64;

pub(super) fn check(overrides: &toml::Value) -> Result<Verdict> {
    let Overrides { parameters: values, is_partial } = Overrides::read(overrides)?;
    let declared = template::parameters()?;
    let given = values.iter().map(|(name, value)| {
        let parameter = declared.iter().find(|parameter| parameter.name == *name).with_context(|| {
            format!("{name} is not a parameter of the stack, and SAM would ignore it; docs/settings.md lists them")
        })?;
        parameter.check_choice(value).map(|()| (parameter, value))
    });
    let given = given.collect::<Result<Vec<_>>>()?;
    if is_partial {
        return Ok(Verdict::skip("it takes parameters from another file, which is not read"));
    }
    // The program goes before the template, since it names a mistake more exactly.
    let parameter_of = |variable: &str| declared.iter().find(|parameter| parameter.variable == variable);
    let setup = Setup::read(&|variable| values.get(&parameter_of(variable)?.name).cloned());
    let setup = setup.map_err(|error| match parameter_of(error.name) {
        Some(parameter) => anyhow!("{} ({}) {}", parameter.name, error.name, error.problem),
        None => error.into(),
    })?;
    given.iter().try_for_each(|(parameter, value)| parameter.check_form(value))?;
    for function in functions_of(&setup) {
        let name = function_name(&setup.settings.clinic_id, &function);
        ensure!(
            name.len() <= LONGEST_FUNCTION_NAME,
            "ClinicId is too long: Lambda takes {LONGEST_FUNCTION_NAME} characters, and {name} has {}",
            name.len()
        );
    }
    Ok(Verdict::ok("valid"))
}

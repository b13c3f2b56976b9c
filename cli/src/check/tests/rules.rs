//! The template's rules and conditions, against what stops start-up and what the router invokes.

use agenda_aws::functions_of;

use super::*;
use crate::check::template::text_of;

struct Stack<'a> {
    template: &'a Value,
    values: Values<'a>,
}

impl Stack<'_> {
    fn text(&self, expression: &Value) -> String {
        let Value::Tagged(reference) = expression else { return text_of(expression) };
        let name = reference.value.as_str().unwrap();
        let default = || text_of(&self.template["Parameters"][name]["Default"]);
        self.values.get(name).map_or_else(default, |value| (*value).to_owned())
    }

    fn holds(&self, expression: &Value) -> bool {
        let Value::Tagged(call) = expression else { panic!("{expression:?} is no condition") };
        let mut operands = call.value.as_sequence().into_iter().flatten();
        match call.tag.to_string().as_str() {
            "!Equals" => self.text(&call.value[0]) == self.text(&call.value[1]),
            "!Not" => !self.holds(&call.value[0]),
            "!And" => operands.all(|operand| self.holds(operand)),
            "!Or" => operands.any(|operand| self.holds(operand)),
            "!Condition" => self.meets(&call.value),
            other => panic!("{other} is not evaluated here"),
        }
    }

    fn meets(&self, condition: &Value) -> bool {
        condition.as_str().is_none_or(|name| self.holds(&self.template["Conditions"][name]))
    }

    fn passes_the_rules(&self) -> bool {
        let rules = self.template["Rules"].as_mapping().unwrap().values();
        let binding = rules.filter(|rule| self.holds(&rule["RuleCondition"]));
        binding.flat_map(|rule| rule["Assertions"].as_sequence().unwrap()).all(|it| self.holds(&it["Assert"]))
    }

    fn functions(&self) -> BTreeSet<String> {
        let resources = self.template["Resources"].as_mapping().unwrap().values();
        let deployed = resources.filter(|resource| self.meets(&resource["Condition"]));
        let binaries = deployed.filter_map(|resource| resource["Metadata"]["BuildProperties"]["Binary"].as_str());
        binaries.filter(|binary| *binary != "router").map(str::to_owned).collect()
    }
}

#[test]
fn every_combination_deploys_exactly_when_it_starts_and_with_the_functions_that_it_needs() {
    let (template, judges) = (&serde_norway::from_str::<Value>(TEMPLATE).unwrap(), Judges::new());
    let switches = ["Provider", "KlingoFlow", "KlingoNewPatients", "FeegowNewPatients", "SelfService", "Reminders"];
    let switches = switches.into_iter().chain(["Reception", "ClinicProfile"]);
    let switches = Vec::from_iter(switches.map(|name| (name, judges.parameter(name).choices())));
    let mut combinations = vec![Values::from(REQUIRED)];
    for (name, choices) in &switches {
        let mut longer = Vec::new();
        for values in &combinations {
            longer
                .extend(choices.iter().map(|choice| values.clone().into_iter().chain([(*name, &**choice)]).collect()));
        }
        combinations = longer;
    }
    // A missing ZproApiId is right with a whole address, which a rule cannot look into.
    let omissions = REQUIRED.iter().filter(|(name, _)| !["ClinicId", "ZproApiId"].contains(name));
    let overlaps = ["", "seg 08:00-12:00"].map(|hours| vec![("ZproOverlaps", "allow"), ("ZproOpeningHours", hours)]);
    for changes in omissions.map(|(name, _)| vec![(*name, "")]).chain(overlaps) {
        for provider in &switches[0].1 {
            let usual = REQUIRED.into_iter().chain([("Provider", &**provider), ("ClinicProfile", "on")]);
            combinations.push(usual.chain(changes.clone()).collect());
        }
    }

    let mut seen = BTreeSet::new();
    for values in combinations {
        let (started, stack) = (judges.start(&values), Stack { template, values });
        assert_eq!(stack.passes_the_rules(), started.is_ok(), "{:?}: {:?}", stack.values, started.err());
        if let Ok(setup) = started {
            assert_eq!(stack.functions(), functions_of(&setup), "{:?}", stack.values);
            seen.extend(stack.functions());
        }
    }
    assert_eq!(seen.len(), 13, "{seen:?}");
}

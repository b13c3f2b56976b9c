//! What a function answers when the doctor asks it to check itself.

use agenda_aws::{Part, SelfCheck, ToolFunction};
use serde_json::{Value, json};

use crate::deployed::Stack;

fn parts(answer: Value) -> Vec<(Part, Option<String>)> {
    serde_json::from_value::<SelfCheck>(answer).unwrap().self_check
}

async fn problems(function: &ToolFunction) -> Vec<(Part, String)> {
    let parts = parts(function.handle(SelfCheck::event()).await);
    parts.into_iter().filter_map(|(part, problem)| Some((part, problem?))).collect()
}

#[tokio::test]
async fn a_writer_proves_that_it_may_write_and_writes_nothing() {
    let stack = Stack::deploy().await;
    let checked = parts(stack.aws.function.get().unwrap().handle(SelfCheck::event()).await);
    let all = [Part::ProviderToken, Part::Provider, Part::LedgerKey, Part::LedgerReads, Part::LedgerWrites];
    assert_eq!(checked, all.map(|part| (part, None)));
    assert!(stack.aws.take_calls().contains(&"TransactWriteItems".to_owned()));
    assert!(stack.aws.items().is_empty());
    assert_eq!(stack.zpro.counts(), [("list", 1)].into());
}

#[tokio::test]
async fn the_readers_do_not_try_to_write() {
    let mut stack = Stack::deploy().await;
    stack.variables.extend(["SELF_SERVICE", "REMINDERS"].map(|name| (name.into(), "on".into())));
    let environment = |name: &str| stack.variables.get(name).cloned();
    let consultar = ToolFunction::new("consultar", &environment, &stack.config).unwrap();
    let lembretes = lembretes::Handler::new(&environment, &stack.config).unwrap();
    for answer in [consultar.handle(SelfCheck::event()).await, lembretes.handle(SelfCheck::event()).await.unwrap()] {
        let reads = [Part::ProviderToken, Part::Provider, Part::LedgerKey, Part::LedgerReads];
        assert_eq!(parts(answer), reads.map(|part| (part, None)));
    }
    assert!(!stack.aws.take_calls().contains(&"TransactWriteItems".to_owned()));
}

#[tokio::test]
async fn a_warm_functions_caches_hide_no_fault() {
    let stack = Stack::deploy().await;
    let function = stack.aws.function.get().unwrap();
    stack.book("08:00").await;

    *stack.aws.denied.lock().unwrap() = Some("TransactWriteItems");
    assert_eq!(problems(function).await, [(Part::LedgerWrites, "DynamoDB: AccessDeniedException".into())]);
    *stack.aws.denied.lock().unwrap() = Some("GetSecretValue");
    assert_eq!(
        problems(function).await,
        [Part::ProviderToken, Part::LedgerKey].map(|it| (it, "cannot be read".into()))
    );
    *stack.aws.denied.lock().unwrap() = None;
    stack.aws.secrets.lock().unwrap().insert("agenda/teste/provider-token".into(), "renovado".into());
    assert_eq!(problems(function).await, [(Part::Provider, "AUTHENTICATION_ERROR".into())]);
}

#[tokio::test]
async fn a_profile_that_is_missing_or_wrong_fails_it() {
    let mut stack = Stack::deploy().await;
    stack.variables.insert("CLINIC_PROFILE".into(), "on".into());
    let function = ToolFunction::new("consultar", &|name| stack.variables.get(name).cloned(), &stack.config).unwrap();
    assert_eq!(problems(&function).await, [(Part::Profile, "is not set".into())]);
    for (profile, faults) in [("[regras]", 1), ("[rules]", 0)] {
        stack.aws.secrets.lock().unwrap().insert("agenda/teste/profile".into(), profile.into());
        assert_eq!(problems(&function).await.len(), faults, "{profile}");
    }
}

#[tokio::test]
async fn no_mcp_call_can_ask_for_it() {
    let stack = Stack::deploy().await;
    for arguments in [SelfCheck::event(), json!({"context": SelfCheck::event()})] {
        assert_eq!(stack.call("agendar", arguments).await["error"]["code"], "VALIDATION_ERROR");
    }
    assert!(stack.zpro.counts().is_empty());
}

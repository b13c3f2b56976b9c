use agenda_domain::{
    Answer, Arguments, Call, Code, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results,
    sender::Sender,
    values::{Problem, fold},
};
use agenda_reception::{HandedOver, Handover, HandoverError, Reason, Reception};
use serde_json::Value;

use super::{Run, ToolFile};
use crate::provider::Kind;

const TOOL: Tool = Tool::new("encaminhar", ToolEffect::HandsOver, results::handover);
pub(super) const FILE: ToolFile = ToolFile {
    tool: TOOL,
    define,
    run: Run::AtReception(|reception, settings, sender, call, given| {
        Box::pin(run(reception, settings, sender, call, given))
    }),
};

const DESCRIPTION: &str = "Deixa um recado para a recepção. Chame quando o paciente pedir uma pessoa, for se atrasar ou tiver \
    urgência, e para o que você não resolve.";
const MAX_SUMMARY_CHARACTERS: usize = 500;
const MAX_NAME_CHARACTERS: usize = 200;
const CALL_192: &str = "Diga ao paciente que, em uma emergência, ligue já para o 192 (SAMU), sem esperar pela clínica.";

struct Request {
    handover: Handover,
    /// What was wrong with a phone that would have been used. It is no reason to lose the request.
    bad_phone: Option<Problem>,
}

fn define(_: Kind, settings: &Settings) -> Option<ToolDefinition> {
    settings.reception.then(|| ToolDefinition::new(TOOL, DESCRIPTION, read))
}

fn read(arguments: &mut Arguments) -> Option<Request> {
    let sender = arguments.sender;
    let reason = read_reason(arguments);
    let summary = arguments.declare("summary", "O que o paciente quer.").required();
    let summary = summary.read(|text| Ok(cut(text, MAX_SUMMARY_CHARACTERS)));
    let patient_name = arguments.declare("patientName", "Se souber.").read(|text| Ok(cut(text, MAX_NAME_CHARACTERS)));
    let phone = arguments.declare("patientPhone", "Com DDD, se o canal não informar.");
    let phone = phone.read(|text| Ok(sender.parse_phone(text))).filter(|_| sender.phone.is_none());
    let bad_phone = phone.clone().and_then(Result::err);
    if !sender.is_known() && phone.as_ref().is_none_or(Result::is_err) {
        let missing = "é obrigatório, pois o canal não disse quem está conversando; peça o telefone ao paciente";
        arguments.refuse("patientPhone", bad_phone.unwrap_or(missing));
    }
    let handover =
        Handover { reason: reason?, summary: summary?, patient_name, patient_phone: phone.and_then(Result::ok) };
    Some(Request { handover, bad_phone })
}

fn read_reason(arguments: &mut Arguments) -> Option<Reason> {
    let reason = arguments.declare("reason", "espera: quer um horário, se vagar.").required();
    let named = |word: String| Reason::ALL.into_iter().find(|reason| reason.name() == word);
    reason.suggesting(&Reason::ALL.map(Reason::name)).read(|text| Ok(named(fold(text)).unwrap_or(Reason::Outro)))
}

fn cut(text: &str, characters: usize) -> String {
    text.chars().take(characters).collect()
}

async fn run(
    reception: &Reception,
    settings: &Settings,
    sender: &Sender,
    call: &Call,
    given: Value,
) -> Result<Answer, ToolError> {
    // Read apart, so that an urgency hears of 192 whatever else is wrong with the call.
    let is_urgent = Arguments::parse(read_reason, given.clone(), settings, sender, call.now()) == Ok(Reason::Urgencia);
    let advise = |error: ToolError| if is_urgent { error.advising(CALL_192) } else { error };
    let Request { handover, bad_phone } =
        Arguments::parse(read, given, settings, sender, call.now()).map_err(advise)?;
    let stored =
        tokio::time::timeout(call.time_left_for_provider(), reception.hand_over(&handover, sender, call)).await;
    let HandedOver { item_id, duplicate } =
        stored.map_err(|_| not_stored()).and_then(|stored| stored.map_err(refusal)).map_err(advise)?;

    let mut message = vec![
        if duplicate { "A recepção já tinha este recado." } else { "A recepção recebeu o recado." }.to_owned(),
        "Diga isso ao paciente, sem prometer prazo para a resposta.".to_owned(),
    ];
    message.extend(is_urgent.then(|| CALL_192.to_owned()));
    message.extend(
        bad_phone.map(|problem| format!("O telefone não foi salvo: patientPhone {problem}. Corrija e chame de novo.")),
    );
    Ok(Answer::HandedOver { duplicate, reference: item_id, message: message.join(" ") })
}

fn refusal(error: HandoverError) -> ToolError {
    match error {
        HandoverError::Nobody => ToolError::unchanged(Code::ValidationError, "patientPhone é obrigatório."),
        HandoverError::Full => {
            let message = "A recepção não foi avisada, pois há recados demais em aberto. Peça ao paciente que ligue para a clínica.";
            ToolError::unchanged(Code::LimitReached, message)
        }
        HandoverError::Store(error) => {
            tracing::error!(cause = %error, "a handover could not be stored");
            not_stored()
        }
    }
}

fn not_stored() -> ToolError {
    let message = "A recepção não foi avisada. Repita a mesma chamada; se falhar de novo, peça ao paciente que ligue para a clínica.";
    ToolError::unchanged(Code::ServiceUnavailable, message)
}

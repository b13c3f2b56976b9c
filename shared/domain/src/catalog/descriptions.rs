//! n8n shows the model only a tool's name, description and input schema, so all guidance is here.

use super::Tool;
use crate::{KlingoFlow, Provider, Settings};

const AFTER_A_WRITE: &str = "Com success true, informe ao paciente o campo when; duplicate true quer dizer que isso já \
    estava feito e nada foi duplicado, e mappingPending true também é sucesso. Com error.outcome \"unchanged\", esta \
    chamada não alterou nada: siga error.message. Com error.outcome \"unknown\", não confirme nada e não agende outro \
    horário: repita a mesma chamada, com os mesmos dados, ou encaminhe o paciente à recepção.";

const AFTER_A_READ: &str = "Não altera a agenda. Um erro não quer dizer que a lista está vazia: siga error.message.";

impl Tool {
    pub fn description(self, settings: &Settings) -> String {
        let purpose = match (self, &settings.provider) {
            (Self::Agendar, Provider::Zpro(zpro)) if zpro.hours.is_some() => {
                "Agenda uma consulta. Chame depois que o paciente confirmar um horário de consultar_horarios, copiando \
                 startAt e endAt. Em SLOT_TAKEN ou CLINIC_CLOSED, ofereça os horários de error.alternatives."
            }
            (Self::Agendar, Provider::Zpro(_)) => {
                "Agenda uma consulta. Chame depois que o paciente confirmar o dia, a hora e o nome completo."
            }
            (Self::Agendar, Provider::Klingo(klingo)) if klingo.flow == KlingoFlow::Hold => {
                "Reserva um horário por dez minutos para um paciente já cadastrado; a recepção conclui o agendamento. \
                 Chame depois que o paciente confirmar o horário."
            }
            (Self::Agendar, Provider::Klingo(_)) => {
                "Agenda uma consulta ou um exame para um paciente já cadastrado. Chame depois que o paciente confirmar \
                 um horário de consultar_horarios, copiando slotId, specialtyId e planId. Informe patientName, para que \
                 ninguém seja agendado no cadastro de um parente."
            }
            (Self::ConsultarHorarios, Provider::Zpro(zpro)) if zpro.hours.is_some() => {
                "Lista os primeiros horários livres. Chame antes de oferecer um horário, e ofereça só os que vierem, \
                 pelo campo when. Com hasMore true, há outros depois do último."
            }
            (Self::ConsultarHorarios, Provider::Klingo(klingo)) if klingo.flow == KlingoFlow::Book => {
                "Lista os primeiros horários livres de uma especialidade (specialty) ou de um exame (exam); informe um \
                 dos dois. Chame antes de oferecer um horário, e ofereça só os que vierem, pelo campo when. Com hasMore \
                 true, há outros depois do último."
            }
            (Self::ConsultarHorarios, _) => {
                "Esta clínica não informa horários livres, e esta ferramenta sempre responde com erro. Combine o \
                 horário com o paciente ou com a recepção."
            }
            (Self::ConsultarCatalogo, _) => {
                "Lista as especialidades, os exames, os planos de convênio ou os profissionais da clínica. Chame para \
                 saber o que a clínica atende, ou para achar o planId do convênio do paciente. Com hasMore true, \
                 refine query."
            }
            (Self::ConsultarAgendamentos, _) => {
                "Lista os próximos agendamentos de quem está conversando. Chame quando o paciente perguntar por sua \
                 consulta, e antes de cancelar ou remarcar. Parentes podem usar o mesmo telefone: veja patientFirstName."
            }
            (Self::Cancelar, _) => {
                "Cancela um agendamento de quem está conversando. Chame depois que o paciente confirmar qual. Para \
                 trocar o horário, use remarcar."
            }
            (Self::Remarcar, _) => {
                "Passa um agendamento de quem está conversando para outro horário, em um só passo; se for recusado, o \
                 horário antigo continua valendo. Chame depois que o paciente confirmar o novo horário, e use daí em \
                 diante o id que voltar."
            }
        };
        format!("{purpose} {}", if self.writes() { AFTER_A_WRITE } else { AFTER_A_READ })
    }
}

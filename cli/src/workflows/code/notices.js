/**
 * @typedef {object} Pendencia
 * @property {string} id
 * @property {string} key
 * @property {string} kind
 * @property {string} [reason]
 * @property {string[]} [notes]
 * @property {string} [phone]
 * @property {boolean} [phoneVerified]
 * @property {string} [patientName]
 * @property {{ when?: string }} [appointment]
 */

/** @type {Record<string, string>} */
const MOTIVOS = {
  urgencia: 'URGÊNCIA',
  atendente: 'Paciente pede um atendente',
  agendamento: 'Paciente precisa de ajuda com um agendamento',
  atraso: 'Paciente vai atrasar',
  espera: 'Paciente quer um horário, se vagar',
};
/** @type {Record<string, string>} */
const TIPOS = {
  handover: 'Paciente encaminhado à recepção',
  unsettled: 'Confira na agenda se este pedido foi gravado',
  late_change: 'Um horário vagou em cima da hora',
  check_plan: 'Confira o convênio',
  clash: 'Paciente marcado em horário sem atendimento',
  provider: 'O sistema da clínica recusou o acesso do agente',
};

/** @param {Pendencia} pendencia @param {string} telefone @returns {Outgoing} */
function aviso({ id, key, kind, reason = '', notes = [], phone, phoneVerified, patientName, appointment }, telefone) {
  const titulo = (kind === 'handover' && MOTIVOS[reason]) || TIPOS[kind] || 'Nova pendência';
  // Numa só linha, o texto do paciente não se passa por outra linha do aviso.
  const linhas = [
    `*${titulo}*`,
    patientName && `Paciente: ${patientName}`,
    phone && `Telefone: +${phone}${phoneVerified ? '' : ' (informado pelo paciente, não verificado)'}`,
    appointment?.when && `Horário: ${appointment.when}`,
    ...notes.map((nota) => `> ${nota}`),
    `Pendências: ${PAGINA}`,
  ].flatMap((linha) => (linha ? linha.replace(/\s+/g, ' ') : []));
  return { key: `${id}:${key}`, telefone, mensagem: linhas.join('\n'), modelo: 'pendencia', parametros: [titulo, PAGINA] };
}

export function run() {
  const destino = RECEPCAO.trim();
  // Um telefone de 10 ou 11 dígitos, sem +, é brasileiro e veio sem o 55.
  const digitos = destino.replace(/\D/g, '').replace(/^\d{10,11}$/, destino.startsWith('+') ? '$&' : '55$&');
  if (digitos.length < 10) throw new Error('Informe o WhatsApp da recepção, com DDD, no começo do nó Avisos');

  const { items } = /** @type {{ items?: Pendencia[] }} */ ($input.first().json);
  if (!Array.isArray(items)) throw new Error('A resposta não é a lista de pendências. Confira o endereço');
  const telefone = destino.includes('@') ? destino : digitos;
  return items.map((pendencia) => ({ json: aviso(pendencia, telefone), pairedItem: { item: 0 } }));
}

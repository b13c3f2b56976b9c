/**
 * @typedef {object} Horario
 * @property {string} key
 * @property {string} phone
 * @property {string} when
 * @property {boolean} confirmed
 * @property {string} [patientFirstName]
 * @property {string} [professional]
 * @property {string} [unit]
 * @property {string} [instructions]
 */

/** Um parâmetro de modelo da Meta tem uma só linha. @param {string} texto @param {number} limite */
function parametro(texto, limite, corte = '…') {
  const linha = texto.replace(/\s+/g, ' ').trim();
  return linha.length > limite ? linha.slice(0, limite - corte.length).replace(/[\ud800-\udbff]$/, '') + corte : linha;
}

/** @param {Horario} horario */
function nomeDe({ patientFirstName: nome }) {
  return nome && nome.charAt(0).toUpperCase() + nome.slice(1).toLowerCase();
}

/** @param {Horario} horario @returns {Outgoing} */
function lembrete(horario) {
  const { key, phone, when, professional, unit, instructions } = horario;
  const nome = nomeDe(horario) || 'Você';
  const detalhes = [
    professional && `Profissional: ${professional}`,
    unit && `Local: ${unit}`,
    instructions && `Preparo: ${instructions}`,
  ].filter(Boolean);
  const linhas = [
    `Olá! Aqui é da ${CLINICA}. ${nome} tem horário marcado para ${when}.`,
    ...detalhes,
    'Responda "sim" para confirmar, "não posso" se não puder vir, ou "quero mudar" para trocar o horário.',
  ];
  // Com estes limites, o modelo preenchido cabe em 1.024 caracteres.
  const resto = parametro(detalhes.join(' | ') || 'Contamos com você.', 700, '… (peça o preparo completo à clínica)');
  const parametros = [parametro(CLINICA, 80), parametro(nome, 40), when, resto];
  return { key, telefone: phone, mensagem: linhas.join('\n'), modelo: 'lembrete', parametros };
}

/** A clínica não poderá atender. A chave é outra, pois o lembrete pode já ter saído. @param {Horario} horario @returns {Outgoing} */
function imprevisto(horario) {
  const { key, phone, when } = horario;
  const nome = nomeDe(horario) || 'você';
  const mensagem =
    `Olá! Aqui é da ${CLINICA}. Infelizmente não poderemos atender ${nome} no horário marcado: ${when}. ` +
    'Pedimos desculpas. Responda "quero mudar" para escolher outro horário.';
  const parametros = [parametro(CLINICA, 80), parametro(nome, 40), when];
  return { key: `imprevisto:${key}`, telefone: phone, mensagem, modelo: 'imprevisto', parametros };
}

export function run() {
  return $input.all().flatMap(({ json }, item) => {
    const { reminders, clashes = [] } = /** @type {{ reminders?: Horario[], clashes?: Horario[] }} */ (json);
    // Um endereço errado também pode responder 200, e isso não é um dia sem pacientes.
    if (!Array.isArray(reminders)) throw new Error('A resposta não é a lista do dia. Confira o endereço');
    const mensagens = [...clashes.map(imprevisto), ...reminders.filter(({ confirmed }) => !confirmed).map(lembrete)];
    return mensagens.map((mensagem) => ({ json: mensagem, pairedItem: { item } }));
  });
}

// Deixa passar só o que uma pessoa escreveu para a clínica.

/**
 * @typedef {{ caption?: string, selectedDisplayText?: string, title?: string, text?: string }} Parte
 * @typedef {{ conversation?: string, speechToText?: string } & { [tipo: `${string}Message`]: Parte | undefined }} Conteudo
 * @typedef {{ id?: string, fromMe?: boolean, remoteJid?: string, remoteJidAlt?: string, senderPn?: string }} Chave
 * @typedef {{ key?: Chave, message?: Conteudo, messageTimestamp?: number, contextInfo?: { quotedMessage?: Conteudo } }} Dados
 */

const ANEXOS = /** @type {const} */ (['audio', 'ptv', 'image', 'video', 'document', 'location', 'contact']);

/** @param {Conteudo} conteudo */
function textoDe(conteudo) {
  const legenda = ANEXOS.map((tipo) => conteudo[`${tipo}Message`]?.caption).find(Boolean);
  const textos = [
    conteudo.conversation,
    conteudo.extendedTextMessage?.text,
    conteudo.buttonsResponseMessage?.selectedDisplayText,
    conteudo.templateButtonReplyMessage?.selectedDisplayText,
    conteudo.listResponseMessage?.title,
    conteudo.speechToText,
    legenda && `${legenda}\n(Veio com um anexo, que você não consegue ver.)`,
  ];
  return textos.find((texto) => texto?.trim())?.trim() ?? '';
}

/** O que o agente precisa saber para entender um "sim" ou um "amanhã". @param {Dados} dados */
function contextoDe({ contextInfo, messageTimestamp }) {
  const citada = textoDe(contextInfo?.quotedMessage ?? {}).slice(0, 300);
  const horas = Math.floor(($now.toSeconds() - Number(messageTimestamp)) / 3600);
  return (citada ? `\n(Em resposta a: ${citada})` : '') + (horas >= 1 ? `\n(Escrita há ${horas} h.)` : '');
}

/** @returns {Item<Incoming>[]} */
export function run() {
  const { body } = /** @type {{ body?: { event?: string, data?: Dados } }} */ ($input.first().json);
  const dados = body?.data ?? {};
  const { id, fromMe, remoteJid: chat = '', remoteJidAlt, senderPn } = dados.key ?? {};
  const ehPessoa = /^[\d:]+@(s\.whatsapp\.net|lid)$/.test(chat);
  if (body?.event !== 'messages.upsert' || !id || fromMe || !ehPessoa) return [];

  const conteudo = dados.message ?? {};
  const texto = textoDe(conteudo);
  // Uma reação ou uma figurinha não pede resposta.
  if (!texto && !ANEXOS.some((tipo) => conteudo[`${tipo}Message`])) return [];

  // O campo do telefone muda com a versão da Evolution, e pode faltar. O campo sender é o número da clínica.
  const numero = [chat, remoteJidAlt, senderPn].find((jid) => jid?.endsWith('@s.whatsapp.net'));
  const telefone = numero ? numero.replace(/[:@].*/, '') : chat.replace(/:\d+@/, '@');
  return [{ json: { id, chat, telefone, mensagem: texto && texto + contextoDe(dados) } }];
}

// Só este nó decide quem está escrevendo. O paciente controla tudo o que chega pelo Chat.
// O canal vai na frente do id, para que um visitante do site não se passe por alguém do WhatsApp.

/** @typedef {{ telefone?: string, mensagem?: string, sessionId?: string, chatInput?: string }} Entrada */

/** @param {Entrada} entrada */
function doCanal({ telefone, mensagem }) {
  const id = String(telefone ?? '').trim();
  if (!/\d/.test(id) || id.endsWith('@g.us')) throw new Error('O canal deve informar o telefone de uma pessoa');
  // Um id como 123@lid ou 123@telegram distingue a pessoa, mas não é um telefone.
  const ehTelefone = /^(whatsapp:)?[\d+() .:-]+(@s\.whatsapp\.net|@c\.us)?$/.test(id);
  return { telefone: ehTelefone ? id : '', remetente: `canal:${id}`, mensagem };
}

/** @param {Entrada} entrada */
function doChat({ sessionId, chatInput }) {
  const noEditor = $execution.mode === 'test';
  // Quem souber a sessão alcança a conversa e o que ela agendou. Por isso só vale uma longa, como as que o n8n sorteia.
  if (!noEditor && !/^[\w-]{32,128}$/.test(sessionId ?? '')) {
    throw new Error('O chat deve informar um sessionId aleatório, de 32 a 128 letras, dígitos ou hifens');
  }
  return { telefone: noEditor ? TELEFONE_DE_TESTE : '', remetente: `web:${sessionId}`, mensagem: chatInput };
}

export function run() {
  // O n8n abre uma só conexão MCP por execução: um lote iria todo com o telefone do primeiro.
  if ($input.all().length !== 1) throw new Error('Envie uma mensagem por execução');
  const entrada = /** @type {Entrada} */ ($input.first().json);
  const quem = $prevNode.name === 'Canal' ? doCanal(entrada) : doChat(entrada);
  // O servidor trata um id assim como o resto de uma expressão quebrada, e a chamada ficaria sem remetente.
  if (quem.remetente.length > 200 || /undefined|\{\{/i.test(quem.remetente)) throw new Error('O id não é de ninguém');

  const agora = $now.setZone(FUSO).setLocale('pt-BR');
  /** @param {number} depois */
  const dia = (depois) => agora.plus({ days: depois }).toFormat('cccc, dd/MM/yyyy');
  const proximosDias = [1, 2, 3, 4, 5, 6, 7].map(dia).join('; ');
  return [{ json: { ...quem, agora: `${dia(0)}, ${agora.toFormat('HH:mm')}`, proximosDias } }];
}

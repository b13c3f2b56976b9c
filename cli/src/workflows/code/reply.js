const SO_TEXTO = 'Por aqui eu só consigo ler mensagens de texto. Pode escrever o que você precisa?';
// O agente pode ter agendado antes de falhar, então isto não diz que deu certo nem que deu errado.
const FALHA =
  'Desculpe, tive um problema e não consegui terminar de responder. ' +
  'Escreva de novo em alguns minutos, para eu conferir como ficou o seu pedido, ou ligue para a clínica.';

export function run() {
  const { chat, mensagem } = /** @type {Incoming} */ ($('Mensagem').first().json);
  const { output } = /** @type {{ output?: string }} */ ($input.first().json);
  // No WhatsApp, o negrito leva um só asterisco.
  const resposta = output?.trim().replaceAll('**', '*') || FALHA;
  return [{ json: { telefone: chat, mensagem: mensagem ? resposta : SO_TEXTO } }];
}

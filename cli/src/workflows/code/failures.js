// Uma falha não segura as outras mensagens, mas a execução termina com erro, para que alguém fique sabendo.
export function run() {
  const erros = $input.all().flatMap(({ json }) => /** @type {{ error?: string }} */ (json).error ?? []);
  if (erros.length) throw new Error(`Mensagens que ficam para a próxima execução, ${erros.length}. ${erros[0]}`);
  return [];
}

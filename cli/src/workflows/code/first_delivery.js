// A Evolution pode entregar a mesma mensagem várias vezes, até ao mesmo tempo. Segue só a que marcou primeiro.
export function run() {
  /** @param {Item<unknown>} marca */
  const ordem = (marca) => /** @type {{ id: number }} */ (marca.json).id;
  const primeira = Math.min(...$input.all().map(ordem));
  return ordem($('Marcar').first()) === primeira ? [{ json: $('Mensagem').first().json }] : [];
}

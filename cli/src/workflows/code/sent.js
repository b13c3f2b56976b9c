// Uma instância na API da Meta devolve os erros com status 201. Só o id da mensagem mostra que ela saiu.
export function run() {
  const { key } = /** @type {{ key?: { id?: string } }} */ ($input.first().json);
  if (!key?.id) throw new Error('A Evolution respondeu sem o id da mensagem');
  return [{ json: { id: key.id } }];
}

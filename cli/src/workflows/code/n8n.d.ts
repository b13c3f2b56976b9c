// What a Code node can use: n8n's variables, and the constants that the generator writes above each file.

interface Item<Json> {
  json: Json;
}

interface Items {
  all(): Item<unknown>[];
  first(): Item<unknown>;
}

interface Moment {
  plus(duration: { days: number }): Moment;
  setLocale(locale: string): Moment;
  setZone(zone: string): Moment;
  toFormat(format: string): string;
  toSeconds(): number;
}

/** What the WhatsApp workflow sends, and the key that marks it as sent. */
interface Outgoing {
  key: string;
  telefone: string;
  mensagem: string;
  modelo: string;
  parametros: string[];
}

/** A patient's message. `mensagem` is empty where it has no text. */
interface Incoming {
  id: string;
  chat: string;
  telefone: string;
  mensagem: string;
}

declare function $(node: string): Items;
declare const $execution: { mode: string };
declare const $input: Items;
declare const $now: Moment;
declare const $prevNode: { name: string };

declare const CLINICA: string;
declare const FUSO: string;
declare const PAGINA: string;
declare const RECEPCAO: string;
declare const TELEFONE_DE_TESTE: string;

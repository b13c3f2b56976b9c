// A simulated clinic, driven through the controls that docs/simulators.md describes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { root, start } from "./processes.ts";

export const patient = {
  name: "Marina Simulada Tavares",
  phone: "11976540011",
  birthDate: "1986-02-17",
  cpf: "27461809369",
};

/** Any telling part of the patient's data, in the spellings that it could be stored in. */
export const PERSONAL_DATA = /marina|tavares|76540011|27461809369|274\.618|1986-02-17|17\/02\/1986/i;

interface Fault {
  status?: number;
  body?: unknown;
  commit?: boolean;
  stall?: boolean;
  writeDelayMs?: number;
  times?: number;
}

interface Agenda {
  appointments?: { id: number; startAt: string; status: string }[];
  vouchers?: { id: number; slotId: string; cancelled: boolean }[];
}

export class Simulator {
  readonly provider: "zpro" | "klingo";
  readonly url: string;
  /** The environment variables that reach it, its token among them. */
  readonly settings: Record<string, string>;

  private constructor(provider: "zpro" | "klingo", announcement: string) {
    this.provider = provider;
    ({ url: this.url, settings: this.settings } = JSON.parse(announcement) as Pick<Simulator, "url" | "settings">);
  }

  static async start(provider: "zpro" | "klingo", name: string): Promise<Simulator> {
    const server = start(name, `${root}/target/debug/simulated-clinic`, [provider, "--listen", "127.0.0.1:0"], {});
    const [announcement] = (await once(createInterface(server.stdout), "line")) as [string];
    return new Simulator(provider, announcement);
  }

  get token(): string {
    return this.settings.ZPRO_API_TOKEN ?? this.settings.KLINGO_APP_TOKEN ?? assert.fail("no token announced");
  }

  /** The stack parameters that reach it. */
  get parameters(): Record<string, string | undefined> {
    return this.provider === "zpro"
      ? { Provider: "zpro", ZproBaseUrl: this.settings.ZPRO_BASE_URL, ZproApiId: this.settings.ZPRO_API_ID }
      : { Provider: "klingo", KlingoBaseUrl: this.settings.KLINGO_BASE_URL };
  }

  get bookingRoute(): string {
    return this.provider === "zpro" ? "create" : "book";
  }

  /** The arguments that name a time. Both clinics are open at 09:00 and 14:00 on weekdays. */
  slot(day: string, time = "09:00"): object {
    return this.provider === "zpro"
      ? { startAt: `${day} ${time}` }
      : { slotId: `${day}|321|20|1|${time}`, specialtyId: "6201" };
  }

  /** The arguments of `agendar` that name the patient, with all the personal data that it takes. */
  get patientArguments(): object {
    const { name, phone, birthDate, cpf } = patient;
    return this.provider === "zpro"
      ? { patient: { name, phone, document: cpf } }
      : { patientName: name, patientPhone: phone, patientBirthDate: birthDate, patientDocument: cpf };
  }

  booking(day: string): object {
    return { ...this.slot(day), ...this.patientArguments };
  }

  /** The ids of the day's uncancelled appointments, from the clinic's own records. */
  async standing(day: string): Promise<string[]> {
    const { appointments = [], vouchers = [] } = (await (await this.control("GET", "agenda")).json()) as Agenda;
    return [
      ...appointments.filter(({ startAt, status }) => startAt.startsWith(day) && status !== "cancelled"),
      ...vouchers.filter(({ slotId, cancelled }) => slotId.startsWith(day) && !cancelled),
    ].map(({ id }) => String(id));
  }

  /** How often each route has been called since the last reset. */
  async counts(): Promise<Record<string, number>> {
    return ((await (await this.control("GET", "requests")).json()) as { counts: Record<string, number> }).counts;
  }

  async fail(route: string, fault: Fault): Promise<void> {
    await this.control("POST", `faults/${route}`, fault);
  }

  async heal(): Promise<void> {
    await this.control("DELETE", "faults");
  }

  async reset(): Promise<void> {
    await this.heal();
    await this.control("DELETE", "requests");
  }

  private async control(method: string, path: string, body?: Fault): Promise<Response> {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${this.url}/_sim/${path}`, { method, headers, body: body && JSON.stringify(body) });
    assert.ok(response.ok, `${method} /_sim/${path} gave ${String(response.status)}`);
    return response;
  }
}

const lastDay = new Date();
lastDay.setUTCDate(lastDay.getUTCDate() + 7);

/** A coming weekday that no other test uses. */
export function freshDay(): string {
  do lastDay.setUTCDate(lastDay.getUTCDate() + 1);
  while (lastDay.getUTCDay() % 6 === 0);
  return lastDay.toISOString().slice(0, 10);
}

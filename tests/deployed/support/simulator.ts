// A simulated clinic, driven through the controls that docs/simulators.md describes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { binaries, start } from "./processes.ts";

export const patient = {
  name: "Marina Simulada Tavares",
  phone: "11976540011",
  birthDate: "1986-02-17",
  cpf: "27461809369",
};

/** Her namesake, with another phone and CPF for each number. */
function namesake(number: number): typeof patient {
  let cpf = `274618${String(100 + number)}`;
  while (cpf.length < 11) {
    const sum = Array.from(cpf).reduce((total, digit, index) => total + Number(digit) * (cpf.length + 1 - index), 0);
    cpf += String(((sum * 10) % 11) % 10);
  }
  return { ...patient, phone: `1197654${String(1000 + number)}`, cpf };
}

/** Unknown to the simulated Klingo. */
export const newcomer = { name: "Lívia Simulada Prates", phone: "31943210055", birthDate: "1993-04-21", cpf: "73820451617" };

/** Any telling part of their data, in the spellings that it could be stored in. */
export const PERSONAL_DATA =
  /marina|tavares|97654[01]\d{3}|274618\d{5}|274\.618|1986-02-17|17\/02\/1986|l[ií]via|prates|43210055|73820451617|1993-04-21/i;

export type Provider = "zpro" | "klingo" | "clinicall" | "google" | "feegow";

const FEEGOW_CANCELLED = [11, 16];

interface Fault {
  status?: number;
  body?: unknown;
  commit?: boolean;
  stall?: boolean;
  writeDelayMs?: number;
  times?: number;
}

interface Agenda {
  /** Z-PRO's have `startAt` and `status`, and Feegow's `start` and `statusId`. */
  appointments?: { id: number; startAt?: string; status?: string; start?: string; statusId?: number }[];
  events?: { id: string; status: string; summary?: string; start?: { dateTime?: string } }[];
  vouchers?: { id: number; slotId: string; cancelled: boolean; account: string }[];
  rows?: { id: number; date: string; cancelled: boolean }[];
  preRegistrations?: { id: number }[];
}

export class Simulator {
  private static readonly started: Simulator[] = [];
  readonly provider: Provider;
  readonly url: string;
  /** The environment variables that reach it, its token among them. */
  readonly settings: Record<string, string>;
  /** Another after each test that books, so that no test meets the cap or the question through an earlier one. */
  patient = patient;
  private namesakes = 0;

  private constructor(provider: Provider, announcement: string) {
    this.provider = provider;
    ({ url: this.url, settings: this.settings } = JSON.parse(announcement) as Pick<Simulator, "url" | "settings">);
  }

  static async start(provider: Provider, name: string): Promise<Simulator> {
    const server = start(name, `${binaries}/simulated-clinic`, [provider, "--listen", "127.0.0.1:0"], {});
    const [announcement] = (await once(createInterface(server.stdout), "line")) as [string];
    const simulator = new Simulator(provider, announcement);
    Simulator.started.push(simulator);
    return simulator;
  }

  static async resetAll(): Promise<void> {
    await Promise.all(Simulator.started.map((simulator) => simulator.reset()));
  }

  get token(): string {
    const variables = ["ZPRO_API_TOKEN", "KLINGO_APP_TOKEN", "CLINICALL_PASSWORD", "GOOGLE_SERVICE_ACCOUNT", "FEEGOW_TOKEN"];
    return variables.map((name) => this.settings[name]).find(Boolean) ?? assert.fail("no token announced");
  }

  /** The stack parameters that reach it: `ZPRO_API_ID` gives `ZproApiId`. */
  get parameters(): Record<string, string | undefined> {
    const nameOf = (variable: string) => variable.replace(/([A-Z])([A-Z]*)_?/g, (_, first: string, rest: string) => first + rest.toLowerCase());
    const settings = Object.entries({ ...this.settings, PROVIDER: this.provider }).filter(([, value]) => value !== this.token);
    return Object.fromEntries(settings.map(([variable, value]) => [nameOf(variable), value]));
  }

  get wholeZproAddress(): string {
    return `${this.url}/v2/api/external/${String(this.settings.ZPRO_API_ID)}`;
  }

  get bookingRoute(): string {
    return { zpro: "create", google: "insert", klingo: "book", clinicall: "book", feegow: "book" }[this.provider];
  }

  get isCalendar(): boolean {
    return this.provider === "zpro" || this.provider === "google";
  }

  /** The patient's phone, as a channel names its sender. */
  get sender(): string {
    return `55${this.patient.phone}`;
  }

  /** The arguments that name a time. Every clinic is open at 09:00 and 14:00 on weekdays. */
  slot(day: string, time = "09:00"): object {
    assert.ok(this.isCalendar || this.provider === "klingo", "only a search gives its slots");
    return this.isCalendar
      ? { startAt: `${day} ${time}` }
      : { slotId: `${day}|321|20|1|${time}`, specialtyId: "6201" };
  }

  /** The arguments of `agendar` that name the patient, with all the personal data that it takes. */
  get patientArguments(): object {
    const { name, phone, birthDate, cpf } = this.patient;
    return this.isCalendar
      ? { patient: { name, phone, document: cpf } }
      : { patientName: name, patientPhone: phone, patientBirthDate: birthDate, patientDocument: cpf };
  }

  booking(day: string): object {
    return { ...this.slot(day), ...this.patientArguments };
  }

  /** The ids of the day's uncancelled appointments, from the clinic's own records. */
  async standing(day: string): Promise<string[]> {
    const { appointments = [], vouchers = [], rows = [], events = [] } = await this.agenda();
    return [
      ...appointments.filter(({ startAt, status }) => startAt?.startsWith(day) && status !== "cancelled"),
      ...appointments.filter(({ start, statusId = 0 }) => start?.startsWith(day) && !FEEGOW_CANCELLED.includes(statusId)),
      ...events.filter(({ start, status }) => start?.dateTime?.startsWith(day) && status !== "cancelled"),
      ...vouchers.filter(({ slotId, cancelled }) => slotId.startsWith(day) && !cancelled),
      ...rows.filter(({ date, cancelled }) => date === day && !cancelled),
    ].map(({ id }) => String(id));
  }

  async agenda(): Promise<Agenda> {
    return (await (await this.control("GET", "agenda")).json()) as Agenda;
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
    if (this.bookingRoute in (await this.counts())) await this.changePatient();
    await this.control("DELETE", "requests");
  }

  private async changePatient(): Promise<void> {
    this.namesakes += 1;
    this.patient = namesake(this.namesakes);
    if (!this.isCalendar) await this.control("POST", "staff/add_patient", { id: 9000 + this.namesakes, ...this.patient });
  }

  private async control(method: string, path: string, body?: object): Promise<Response> {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${this.url}/_sim/${path}`, { method, headers, body: body && JSON.stringify(body) });
    assert.ok(response.ok, `${method} /_sim/${path} gave ${String(response.status)}`);
    return response;
  }
}

const lastDay = new Date();
lastDay.setUTCDate(lastDay.getUTCDate() + 7);

const FIXED_HOLIDAYS = ["01-01", "04-21", "05-01", "09-07", "10-12", "11-02", "11-15", "11-20", "12-25"];

function isWorkingDay(day: Date): boolean {
  const monthAndDay = day.toISOString().slice(5, 10);
  const mayBeGoodFriday = day.getUTCDay() === 5 && monthAndDay >= "03-20" && monthAndDay <= "04-23";
  return day.getUTCDay() % 6 !== 0 && !FIXED_HOLIDAYS.includes(monthAndDay) && !mayBeGoodFriday;
}

/** A coming working day that no other test uses. */
export function freshDay(): string {
  do lastDay.setUTCDate(lastDay.getUTCDate() + 1);
  while (!isWorkingDay(lastDay));
  return lastDay.toISOString().slice(0, 10);
}

/** A working day that the day's list reaches, and that `freshDay` never gives. */
export function nearDay(): string {
  const day = new Date();
  do day.setUTCDate(day.getUTCDate() + 1);
  while (!isWorkingDay(day));
  return day.toISOString().slice(0, 10);
}

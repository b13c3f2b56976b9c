// The reception page in a real browser: through the gateway, with IAM enforced, and on a server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, it, type TestContext } from "node:test";

import type { Browser, Page } from "playwright-core";

import { launchBrowser } from "./support/browser.ts";
import { Clinic } from "./support/clinic.ts";
import { Agent, type Endpoint } from "./support/mcp.ts";
import { dynamoDb } from "./support/ministack.ts";
import { scratch } from "./support/processes.ts";
import { freshDay, patient, PERSONAL_DATA } from "./support/simulator.ts";

const HOURS = "seg-dom 08:00-18:00";
const SENDER = `55${patient.phone}`;
const MARKUP = `<img src=x onerror="alert(1)"></p><script>alert(2)</script>{{ 7*7 }}`;

const clinic = await Clinic.live("acolhe", "zpro", { SelfService: "on", Reminders: "on", Reception: "on", ZproOpeningHours: HOURS });
const { simulator } = clinic;
const staffToken = await clinic.operate(["token", "show", "--staff"]);
const server = await clinic.serve({
  SELF_SERVICE: "on",
  REMINDERS: "on",
  RECEPTION: "on",
  STAFF_TOKEN: staffToken,
  ZPRO_OPENING_HOURS: HOURS,
  LEDGER_FILE: join(scratch, "acolhe.sqlite"),
});

function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).or(page.getByRole("link", { name, exact: true })).click();
}

async function shows(page: Page, text: string): Promise<void> {
  await page.getByText(text).first().waitFor();
}

function testThePage(endpoint: Endpoint, browser: () => Browser): void {
  const address = endpoint.url.replace(/mcp$/, "recepcao");
  const connect = () => Agent.connect(endpoint, SENDER);

  /** On a phone's screen. The test fails if the page breaks its own policy, opens a dialog or asks another host. */
  async function open(test: TestContext): Promise<Page> {
    const page = await browser().newPage({ viewport: { width: 375, height: 700 } });
    const faults: string[] = [];
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => {
      if (new URL(request.url()).hostname !== "127.0.0.1") faults.push(request.url());
    });
    test.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(address);
    return page;
  }

  async function signIn(page: Page, token = staffToken): Promise<Page> {
    await page.getByLabel("Código de acesso").fill(token);
    await page.keyboard.press("Enter");
    await shows(page, token === staffToken ? "Atualiza sozinha" : "não confere");
    return page;
  }

  it("lets in the staff token alone, stays open for a link from another site, and signs out", async (test) => {
    const page = await signIn(await signIn(await open(test), endpoint.token));
    await shows(page, "Tudo em dia");
    const [cookie] = await page.context().cookies();
    assert.deepEqual([cookie?.path, cookie?.httpOnly], [new URL(address).pathname, true]);

    await page.goto(`data:text/html,<a href="${address}">Aviso</a>`);
    await press(page, "Aviso");
    await shows(page, "Tudo em dia");

    await press(page, "Sair");
    await shows(page, "Código de acesso");
    assert.deepEqual(await page.context().cookies(), []);
  });

  it("shows a handover as text, keeps it open when it has changed, and closes it by keyboard", async (test) => {
    const agent = await connect();
    await agent.succeed("encaminhar", { reason: "atraso", summary: MARKUP, patientName: `<b>${patient.name}` });
    const page = await signIn(await open(test));
    assert.match(await page.title(), /^\(1\) Pendências/);
    assert.deepEqual(await page.locator("article :is(h2, .quote)").allInnerTexts(), [`<b>${patient.name}`, MARKUP]);
    const chat = page.getByRole("link", { name: "Abrir no WhatsApp" });
    assert.equal(await chat.getAttribute("href"), `https://wa.me/${SENDER}`);

    await agent.succeed("encaminhar", { reason: "atraso", summary: "w".repeat(500) });
    await press(page, "Concluir");
    await shows(page, "mudou enquanto você lia");
    assert.equal(await page.locator(".quote").count(), 2);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);

    await chat.focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await shows(page, "Tudo em dia");
  });

  it("settles a booking with no clear outcome, which then counts", async (test) => {
    const agent = await connect();
    await simulator.fail("create", { status: 504 });
    assert.equal((await agent.fail("agendar", simulator.booking(freshDay()))).outcome, "unknown");
    const page = await signIn(await open(test));
    await shows(page, patient.name);
    await press(page, "Não está na agenda");
    await shows(page, "Ainda é cedo");
    await press(page, "Está na agenda");
    await shows(page, "Tudo em dia");

    await agent.succeed("consultar_horarios", {});
    await press(page, "Números");
    for (const title of ["Agendamentos", "Buscas de horário", "Passados à recepção"]) {
      assert.equal(await page.locator(".tiles > div", { hasText: title }).locator(".figure").innerText(), "1", title);
    }
  });

  it("says that the provider failed, and never that the day is empty", async (test) => {
    const page = await signIn(await open(test));
    await press(page, "Hoje e amanhã");
    await shows(page, "Não há agendamentos amanhã");
    await simulator.fail("list", { status: 503 });
    await press(page, "Atualizar");
    await shows(page, "O sistema da clínica falhou");
    assert.deepEqual([await page.getByRole("alert").count(), await page.getByText("Não há").count()], [2, 0]);
  });
}

describe("reception", () => {
  let browser: Browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => browser.close());

  describe("on a server", () => {
    testThePage(server, () => browser);
  });

  describe("through the gateway", () => {
    testThePage(clinic, () => browser);
  });

  it("keeps a stack's items sealed and out of its logs, and gives them to the commands", async () => {
    await (await clinic.connect(SENDER)).succeed("encaminhar", { reason: "outro", summary: "Nota fiscal.", patientName: patient.name });
    const { Items = [] } = await dynamoDb.scan({ TableName: `${clinic.stack}-reception` });
    const stored = Items.flatMap((item) => Object.values(item).map(({ S, B }) => S ?? Buffer.from(B ?? []).toString("latin1")));
    assert.ok(stored.includes("handovers"));
    assert.doesNotMatch([...stored, ...(await clinic.logLines())].join("\n"), PERSONAL_DATA);
    assert.match(await clinic.operate(["inbox"]), new RegExp(patient.name));
    assert.match(await clinic.operate(["report", "--json"]), /"handedOver": 2/);
    assert.match(await clinic.operate(["doctor", "--url", clinic.url]), /^ok +reception: .*1 open.*\nok +ledger: .*nothing pending/m);
    assert.match(await clinic.output("ReceptionUrl"), /^https:.*\/recepcao$/);
  });
});

import type { Agent } from "./mcp.ts";

/** With no holidays, so that any weekday serves a test. */
const openingAt = (time: string) => `[rules]
second_booking = "allow"
horizon_days = 365

[agenda]
hours = "seg-sex ${time}-18:00"  # Sem almoço.
national_holidays = false
`;

export const FIRST_PROFILE = openingAt("08:00").replaceAll("\n", "\r\n");
export const SECOND_PROFILE = openingAt("07:00");

/** The time of the day's first free slot. */
export async function firstSlot(agent: Agent, day: string): Promise<string | undefined> {
  const { slots } = await agent.succeed("consultar_horarios", { startDate: day, endDate: day, limit: 1 });
  return slots?.[0]?.startAt.slice(11, 16);
}

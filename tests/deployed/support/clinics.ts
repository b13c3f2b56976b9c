// The stacks that the tests share.
import { Clinic } from "./clinic.ts";
import { FIRST_PROFILE } from "./profiles.ts";

export const OPENING_HOURS = "seg-sex 08:00-12:00,13:00-18:00; sab 08:00-12:00";

const reminders = { SelfService: "on", Reminders: "on" };

export const zpro = await Clinic.live("centro", "zpro", {
  ZproOpeningHours: OPENING_HOURS,
  SelfService: "on",
  AlarmEmail: "plantao@example.com",
});
// Its id begins with the other's, so that a careless wildcard in a policy would show.
export const klingo = await Clinic.live("centro-sul", "klingo", { SelfService: "on" });
/** Z-PRO with no opening hours and no self-service. Tests that redeploy or change tokens use this one. */
export const plain = await Clinic.live("bairro", "zpro");
/** Z-PRO with reminders and a profile. */
export const practice = await Clinic.live("sorriso", "zpro", reminders, FIRST_PROFILE);
/** Klingo with reminders and new patients. */
export const welcoming = await Clinic.live("sorriso-norte", "klingo", { ...reminders, KlingoNewPatients: "on" });
export const clinicall = await Clinic.live("vila", "clinicall");

export const bothProviders = [zpro, klingo];
export const allClinics = [zpro, klingo, plain, practice, welcoming, clinicall];

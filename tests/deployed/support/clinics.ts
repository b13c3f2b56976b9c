// The three stacks that the tests share. They start with no provider token.
import { Clinic } from "./clinic.ts";
import { Simulator } from "./simulator.ts";

export const OPENING_HOURS = "seg-sex 08:00-12:00,13:00-18:00; sab 08:00-12:00";

export const zpro = new Clinic("centro", await Simulator.start("zpro", "centro"));
// Its id begins with the other's, so that a careless wildcard in a policy would show.
export const klingo = new Clinic("centro-sul", await Simulator.start("klingo", "centro-sul"));
/** Z-PRO with no opening hours and no self-service. Tests that redeploy or change tokens use this one. */
export const plain = new Clinic("bairro", await Simulator.start("zpro", "bairro"));

export const bothProviders = [zpro, klingo];
export const allClinics = [zpro, klingo, plain];

// The first deployment creates SAM's bucket, which the others then share.
await zpro.deploy({ ZproOpeningHours: OPENING_HOURS, SelfService: "on", AlarmEmail: "plantao@example.com" });
await Promise.all([klingo.deploy({ SelfService: "on" }), plain.deploy()]);

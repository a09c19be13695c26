import type { Simulation } from "@/lib/model/simulation";
import { applicationSetStatus, applicationStatus } from "./simulated-status";

const WAVE_DELAY_MS = 2000;

export const simulation: Simulation = {
  paceOf: ({ ref }) => ({
    stepDelay: ref.kind === "Application" ? WAVE_DELAY_MS : 0,
    timeout: Infinity,
    dependencyPoll: 0,
    checksInAttempt: false,
  }),
  statusOf: (sync) => (sync.unit.ref.kind === "Application" ? applicationStatus(sync) : applicationSetStatus(sync)),
};

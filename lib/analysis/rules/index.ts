import { applyRefused } from "./apply-refused";
import { dataLoss } from "./data-loss";
import { deadlock } from "./deadlock";
import { dryRunBlocked } from "./dry-run-blocked";
import { earlyWave } from "./early-wave";
import { falseHealthy } from "./false-healthy";
import { inertSetting } from "./inert-setting";
import { invalidHealthCheck } from "./invalid-health-check";
import { leakyGate } from "./leaky-gate";
import { manualApproval } from "./manual-approval";
import { missingProvider } from "./missing-provider";
import { operatorDown } from "./operator-down";
import { operatorStuck } from "./operator-stuck";
import { renderFailed } from "./render-failed";
import { sharedResource } from "./shared-resource";
import type { Rule } from "./shared/rule";
import { silentOmission } from "./silent-omission";
import { staleGate } from "./stale-gate";
import { stuckDeletion } from "./stuck-deletion";
import { stuckSync } from "./stuck-sync";
import { unhealthy } from "./unhealthy";
import { unknownDependency } from "./unknown-dependency";
import { unmetNeed } from "./unmet-need";
import { unordered } from "./unordered";
import { waveConvention } from "./wave-convention";

/** Every rule, in the order in which reports list them. Run `npm run rules` after changing it or any traits. */
export const RULES: readonly Rule[] = [
  deadlock,
  dryRunBlocked,
  leakyGate,
  unordered,
  missingProvider,
  unknownDependency,
  manualApproval,
  renderFailed,
  inertSetting,
  invalidHealthCheck,
  waveConvention,
  staleGate,
  silentOmission,
  dataLoss,
  applyRefused,
  sharedResource,
  earlyWave,
  unmetNeed,
  falseHealthy,
  operatorDown,
  operatorStuck,
  stuckSync,
  stuckDeletion,
  unhealthy,
];

import { olmInstall } from "./objects";
import { STUCK_EARLY } from "./objects-stuck-early";
import { STUCK_LATE } from "./objects-stuck-late";

/** Every way in which an OLM install gets stuck, each in namespaces of its own, with what Wavegate should say. */
export const STUCK_INSTALLS = [...STUCK_EARLY, ...STUCK_LATE].map(({ build, ...expected }) => {
  const install = olmInstall(expected.name);
  const ref = { group: "operators.coreos.com", kind: "Subscription", namespace: expected.name, name: "widgets" };
  return { ...expected, ref, objects: [...install.namespaces, ...build(install)] };
});

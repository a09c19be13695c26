/*
 * Visits every state that the controllers and operators can reach, one event at a time. It knows nothing of the
 * happens-before graph: it takes the units and their needs, and asks in each state what could happen next.
 */
import { WEBHOOK_KINDS } from "@/lib/model/kinds";
import { resourcesOf } from "@/lib/model/unit";
import { existenceSuffices } from "@/lib/kube/readiness/existence";

const isOfUnit = ({ consumer, moment, type }) => consumer.child && (moment === "start" || type === "wait");
const canRefuse = (need) =>
  !isOfUnit(need) && need.moment !== "ready" && (need.strength === "hard" || need.registration);

/** When exactly a package or an unread chart registers its webhook is not known. */
const isSure = ({ registration }) => !registration || WEBHOOK_KINDS.includes(registration.kind);

/** `waived` needs hold nothing up. */
export function searchSchedules(units, needs, waived = new Set()) {
  const binding = needs.filter((need) => !waived.has(need) && (need.strength === "hard" || need.registration));
  const named = new Set(
    needs.flatMap(({ consumer, offers, registration }) => [
      consumer,
      registration,
      ...offers.map(({ resource }) => resource),
    ]),
  );
  const resources = units.flatMap(resourcesOf).filter((resource) => resource.child || named.has(resource));
  const inUnit = new Map(units.map((unit) => [unit, resources.filter((resource) => resource.unit === unit)]));
  const needsOf = new Map(resources.map((one) => [one, binding.filter(({ consumer }) => consumer === one)]));
  const servesApis = new Set(
    needs.flatMap(({ offers }) => offers.filter(({ event }) => event === "served").map(({ resource }) => resource)),
  );
  const place = new Map(resources.map((resource, index) => [resource, index]));
  const [ABSENT, REFUSED, APPLIED, SERVED, READY] = [0, 1, 2, 3, 4];

  function inState(stages) {
    const stage = (resource) => stages[place.get(resource)] ?? READY;
    const applied = (resource) => stage(resource) >= APPLIED;
    const ready = (resource) => (resource.child ? done(resource.child) : stage(resource) === READY);
    const offered = ({ resource, event }) =>
      event === "applied" ? applied(resource) : event === "served" ? stage(resource) >= SERVED : ready(resource);
    const met = ({ offers }) => offers.some(offered);
    const bites = (need) => !met(need) && (!need.registration || applied(need.registration));
    const mayBeRefused = (resource) => needsOf.get(resource).some((need) => canRefuse(need) && bites(need));
    const refused = (resource) => needsOf.get(resource).some((need) => canRefuse(need) && bites(need) && isSure(need));
    // Each question is asked once. One that turns on itself, as in a circle of dependencies, has the answer no.
    const asked = (answer) => {
      const answers = new Map();
      return (unit) => {
        if (!answers.has(unit)) answers.set(unit, false).set(unit, answer(unit));
        return answers.get(unit);
      };
    };
    const ownNeeds = (unit, moment) =>
      binding.filter((need) => isOfUnit(need) && need.consumer.child === unit && need.moment === moment);
    const started = asked((unit) => (!unit.self || applied(unit.self)) && ownNeeds(unit, "start").every(met));

    function passed(resource) {
      const { child, check } = resource;
      if (!applied(resource)) return false;
      if (check.proves === "readiness") return ready(resource);
      if (child && check.proves === "applied") return finished(child);
      if (child && check.proves === "health")
        return resourcesOf(child)
          .filter(child.missedWhenAbsent)
          .every((one) => (place.has(one) ? passed(one) : reached(child, one.wave.step)));
      return !check.awaitsReferences || needsOf.get(resource).every((need) => need.type !== "object" || met(need));
    }
    const kindsKnown = (unit) =>
      unit.dryRun !== "unit" ||
      inUnit.get(unit).every((one) => needsOf.get(one).every((need) => need.moment !== "dry-run" || met(need)));
    const reached = (unit, step) =>
      started(unit) && kindsKnown(unit) && inUnit.get(unit).every((one) => one.wave.step >= step || passed(one));
    function finished(unit) {
      const last = unit.waves.at(-1);
      const awaited = last?.resources.some(({ hook }) => hook) ? passed : applied;
      return (
        reached(unit, last?.step ?? 0) && inUnit.get(unit).every((one) => one.wave.step < last.step || awaited(one))
      );
    }
    const done = asked(
      (unit) => finished(unit) && inUnit.get(unit).every(passed) && ownNeeds(unit, "ready").every(met),
    );

    const stepOf = (resource) => inUnit.get(resource.unit).filter(({ wave }) => wave.step === resource.wave.step);
    const dryRunPasses = (resource) =>
      resource.unit.dryRun === "unit" || stepOf(resource).some(applied) || !stepOf(resource).some(refused);
    const hasItsTurn = (resource) =>
      reached(resource.unit, resource.wave.step) &&
      dryRunPasses(resource) &&
      stepOf(resource).every(
        (other) =>
          other.rank >= resource.rank || applied(other) || (other.unit.dryRun === "unit" && stage(other) === REFUSED),
      );

    function nextStages(resource) {
      if (stage(resource) === SERVED) return [READY];
      if (applied(resource)) {
        const canStart = needsOf.get(resource).every((need) => need.moment !== "ready" || met(need));
        return canStart ? [servesApis.has(resource) ? SERVED : READY] : [];
      }
      if (!hasItsTurn(resource)) return [];
      const admitted = existenceSuffices(resource.kind) || resource.child ? READY : APPLIED;
      return refused(resource) ? [REFUSED] : mayBeRefused(resource) ? [REFUSED, admitted] : [admitted];
    }

    /** Whether the controller could try the consumer right now, and find the need unmet. */
    function loses(need) {
      const { consumer, moment } = need;
      const { unit, wave } = consumer;
      if (isOfUnit(need) || applied(consumer) || !bites(need)) return false;
      if (unit.dryRun === "unit") return moment === "dry-run" ? started(unit) : hasItsTurn(consumer);
      return moment === "ready"
        ? hasItsTurn(consumer)
        : reached(unit, wave.step) && (!stepOf(consumer).some(applied) || hasItsTurn(consumer));
    }
    return { nextStages, loses, met, isComplete: () => units.every(done) && resources.every(ready) };
  }

  const lost = new Set();
  const everMet = new Set();
  let completes = false;
  const states = new Map([["", resources.map(() => ABSENT)]]);
  for (const stages of states.values()) {
    const state = inState(stages);
    completes ||= state.isComplete();
    for (const need of needs) {
      if (!lost.has(need) && state.loses(need)) lost.add(need);
      if (!everMet.has(need) && state.met(need)) everMet.add(need);
    }
    resources.forEach((resource, index) => {
      for (const stage of state.nextStages(resource).filter((later) => later > stages[index])) {
        const next = stages.with(index, stage);
        if (!states.has(next.join(""))) states.set(next.join(""), next);
      }
    });
  }
  return { lost, everMet, completes };
}

import type { RehearsalView } from "@/lib/features/rehearsal/views";
import { whatIfText } from "@/lib/features/rehearsal/words";
import { Icon } from "@/components/widgets/icon";
import { ask, useQuestion } from "./question";

const TIMES = [
  ["2m", "takes 2 min"],
  ["5m", "takes 5 min"],
  ["10m", "takes 10 min"],
  ["30m", "takes 30 min"],
  ["never", "never comes up"],
];
const MOST_RACES = 200;

export function ScenarioForm({ rehearsal: { operators, races, whatIfs } }: { rehearsal: RehearsalView }) {
  const { slow, finding } = useQuestion();
  const without = (name: string) => (slow?.split(",") ?? []).filter((entry) => !entry.startsWith(`${name}=`));
  const listed = races.slice(0, MOST_RACES);

  function addWhatIf(form: FormData) {
    const name = String(form.get("operator"));
    ask({ slow: [...without(name), `${name}=${String(form.get("time"))}`].join(",") });
  }

  return (
    <>
      {(races.length > 0 || finding) && (
        <label className="flex flex-col gap-1.5">
          <span className="eyebrow">Schedule</span>
          <select
            value={finding ?? ""}
            onChange={({ target }) => ask({ finding: target.value })}
            className="field w-full"
          >
            <option value="">Usual timing</option>
            {finding && !listed.some((race) => race.finding === finding) && (
              <option value={finding}>The chosen finding</option>
            )}
            <optgroup label="Lose a race">
              {listed.map((race) => (
                <option key={race.finding} value={race.finding}>
                  {race.message}
                </option>
              ))}
            </optgroup>
          </select>
        </label>
      )}
      {operators.length > 0 && (
        <form
          aria-label="What if"
          className="flex flex-col gap-1.5"
          onSubmit={(event) => {
            event.preventDefault();
            addWhatIf(new FormData(event.currentTarget));
          }}
        >
          <h2 className="eyebrow">What if</h2>
          <select name="operator" aria-label="Operator" className="field w-full">
            {operators.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <div className="flex gap-1.5">
            <select name="time" aria-label="How slow" defaultValue="10m" className="field flex-1">
              {TIMES.map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
            <button className="button">Rehearse</button>
          </div>
          {whatIfs.map((whatIf) => (
            <button
              key={whatIf.name}
              type="button"
              aria-label={`Take back: ${whatIfText(whatIf)}`}
              onClick={() => ask({ slow: without(whatIf.name).join(",") })}
              className="chip justify-between py-1.5 pl-2.5 text-left text-xs text-ink"
            >
              {whatIfText(whatIf)} <Icon name="close" className="text-muted" />
            </button>
          ))}
        </form>
      )}
    </>
  );
}

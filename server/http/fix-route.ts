import { found } from "./refusal";
import type { Call } from "./route";

export function fixRoute({ engine, jobs, request, required, optional }: Call): Promise<Uint8Array> {
  const id = required("finding");
  const { report } = engine.latest(optional("root"));
  const finding = found(
    report.findings.find((each) => each.id === id),
    "finding",
  );
  return jobs.repository.run(request.signal, (worker) => worker.fix(finding));
}

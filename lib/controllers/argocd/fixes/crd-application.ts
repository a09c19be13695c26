import type { Candidate } from "@/lib/controllers/fixes/candidate";
import { WAVE_ANNOTATION } from "../annotations";
import { sourcesOf } from "../application-spec";
import { KIND } from "@/lib/model/kinds";
import { fieldsAt, textAt } from "@/lib/model/kube";
import { countOf, say } from "@/lib/model/message";
import { kindKey } from "@/lib/model/ref";
import { resourcesOf } from "@/lib/model/unit";
import { moveObjects } from "@/lib/kube/editing/files";
import { copyOf, placeBeside } from "@/lib/controllers/fixes/new-unit";
import { meetingOf, type FixContext } from "@/lib/controllers/fixes/fix-context";

/** Gives CRDs an Application of their own, where the one that holds them cannot itself go first. */
export function crdApplicationCandidates(context: FixContext): Candidate[] {
  const holder = context.provider.unit;
  const meeting = meetingOf(context);
  const isChild = meeting?.giving.child === holder && kindKey(meeting.unit.ref) === KIND.application;
  const crds = resourcesOf(holder).filter(({ kind }) => kind === KIND.crd);
  if (!meeting || !isChild || kindKey(holder.ref) !== KIND.application || context.provider.kind !== KIND.crd) return [];
  const wave = Math.min(...[meeting.giving, ...meeting.needing].map((link) => link.wave.wave)) - 1;
  const source = sourcesOf(holder.definition).find((each) => textAt(each, "path") !== undefined);
  return [
    {
      kind: "crd-application",
      title: say`Move the ${countOf(crds.length, "CRD")} of ${holder.ref} to an Application of their own, in wave ${wave}.`,
      moves: crds,
      edit(tree) {
        for (const crd of crds) tree.locate(crd);
        const { folder, name } = placeBeside(tree, holder, textAt(source, "path"), "crds");
        const { spec, metadata, ...head } = copyOf(tree, holder, name, ["project", "destination"]);
        const automated = fieldsAt(holder.definition, "spec", "syncPolicy", "automated");
        tree.addAfter(holder, {
          ...head,
          metadata: { ...metadata, annotations: { [WAVE_ANNOTATION]: String(wave) } },
          spec: {
            ...spec,
            source: { repoURL: holder.repository?.url, targetRevision: textAt(source, "targetRevision"), path: folder },
            // Pruning a CRD deletes all of its objects, and a large one does not fit a client-side apply.
            syncPolicy: {
              automated: automated && { ...automated, prune: false },
              syncOptions: ["ServerSideApply=true"],
            },
          },
        });
        moveObjects(tree, crds, folder);
      },
    },
  ];
}

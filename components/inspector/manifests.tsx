import { useState } from "react";
import type { ManifestView } from "@/lib/view/views";
import { fullName } from "@/lib/model/names";
import type { NodeReport } from "@/lib/model/report";
import { CopyButton } from "@/components/controls/copy-button";
import { Dialog } from "@/components/widgets/dialog";
import { EmptyState, Pending } from "@/components/controls/empty-state";
import { Segmented } from "@/components/widgets/segmented";
import { useApi } from "@/components/data/queries";

const SIDES = [
  { value: "wanted", label: "In Git" },
  { value: "live", label: "Live" },
] as const;

function ManifestText({ node }: { node: NodeReport<string> }) {
  const { data, error } = useApi<ManifestView>("manifest", { unit: node.unit, node: node.id });
  const [picked, setPicked] = useState<keyof ManifestView>();
  if (!data) return <Pending what="the manifest" error={error} />;
  const sides = SIDES.filter(({ value }) => data[value]);
  const side = (sides.find(({ value }) => value === picked) ?? sides[0])?.value;
  const text = side && data[side];
  if (!text) return <EmptyState title="Neither Git nor the cluster has this object" />;
  return (
    <div className="flex flex-col gap-3 p-5">
      <div className="flex flex-wrap items-center gap-3">
        <Segmented label="Version" value={side} options={sides} onChange={setPicked} />
        <p className="flex-1 text-xs text-muted">
          Secret values are redacted{side === "live" && ", and unused fields left out"}.
        </p>
        <CopyButton label="Copy" text={() => text} />
      </div>
      <pre tabIndex={0} className="overflow-x-auto rounded-lg bg-canvas p-3 font-mono text-xs leading-5">
        {text}
      </pre>
    </div>
  );
}

export function ManifestButton({ node }: { node: NodeReport<string> }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        YAML
      </button>
      {open && (
        <Dialog title={fullName(node.ref)} onClose={() => setOpen(false)}>
          <ManifestText node={node} />
        </Dialog>
      )}
    </>
  );
}

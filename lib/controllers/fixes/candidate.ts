import type { EditedTree } from "@/lib/kube/editing/edited-tree";
import type { FixKind } from "@/lib/model/fix";
import type { Message } from "@/lib/model/message";
import type { Resource } from "@/lib/model/unit";
import type { FixContext } from "./fix-context";

/** One change that may remove a finding, alone or with those that follow from it. */
export interface Candidate {
  kind: FixKind;
  title: Message;
  caution?: Message;
  snippet?: string;
  /** The resources that the change moves to another unit, where each must render as it did. */
  moves?: Resource[];
  /** Throws Unpatchable. */
  edit(tree: EditedTree): void;
}

/** The kinds of fix that one controller has. A proposer gives nothing for units of another controller. */
export type Proposers = Partial<Record<FixKind, (context: FixContext) => Candidate[]>>;

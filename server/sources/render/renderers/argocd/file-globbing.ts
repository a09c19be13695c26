import { PARAMETERS_NAME } from "@/lib/controllers/argocd/settings/clues";
import { KIND } from "@/lib/model/kinds";
import { textAt } from "@/lib/model/kube";
import { Scan } from "../../parse/scan";
import type { UnitInput } from "../controller";

const PARAMETER = "applicationsetcontroller.enable.new.git.file.globbing";
/** The parameter, its variable or its flag: in a manifest, a patch, a chart's values or an Application's own. */
const TURNED_ON =
  /(?:new\.git\.file\.globbing|NEW_GIT_FILE_GLOBBING)["']?(?:[:=]|,?\s+"?value"?:)\s*["']?true|--enable-new-git-file-globbing(?!=false)/;

/** Whether a set's Argo CD reads file patterns as doublestar does. Its own ConfigMap may not be rendered yet. */
export function usesNewFileGlobbing({ context, ref, objectsOf }: UnitInput): boolean {
  const written = objectsOf(KIND.configMap)
    .filter((map) => map.ref.name === PARAMETERS_NAME && map.ref.namespace === ref.namespace)
    .flatMap(({ manifest }) => textAt(manifest.object, "data", PARAMETER) ?? []);
  const { working } = context.fetcher;
  if (written.length > 0 || !working) return written.includes("true");
  return context.memo.get("new file globbing", () => {
    const scan = new Scan(context.cache, working);
    const texts = scan.files.map((file) => scan.text(file)).filter((text) => /globbing/i.test(text));
    return texts.some((text) => TURNED_ON.test(text.replace(/#.*/g, "")));
  });
}

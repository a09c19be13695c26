import { expect, test } from "vitest";
import { plainText } from "@/lib/model/message";
import { kubectlOn } from "./commands";

test("a name is never a flag, and never ends a paste", () => {
  const command = (name) => plainText(kubectlOn("delete", { group: "", kind: "Pod", name }));
  expect(command("--all")).toBe("kubectl delete pod '\ufffd-all'");
  expect(command("a\x1b[201~\nb\\")).toBe("kubectl delete pod 'a\ufffd[201~\ufffdb\ufffd'");
});

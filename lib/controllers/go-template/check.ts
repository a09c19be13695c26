import type { Node, Pipeline, Template } from "./parse";
import { fail, unsupported } from "./template-error";

/** Finds what Go refuses when it parses a template, even in a branch that is not taken. */
export function checkTemplate({ body, defined }: Template, isFunction: (name: string) => boolean): void {
  const checkPipeline = ({ variables, commands }: Pipeline, known: Set<string>) => {
    for (const operand of commands.flat()) {
      if (operand.type === "group") checkPipeline(operand.pipeline, known);
      if (operand.type === "function" && !isFunction(operand.name)) unsupported(`the function ${operand.name}`);
      if (operand.type === "variable" && !known.has(operand.name) && !variables.includes(operand.name))
        fail(`the variable ${operand.name} is not defined`);
    }
    if (commands.slice(1).some(([head]) => head?.type === "constant" || (head?.type === "dot" && !head.fields[0])))
      fail("a value is piped into something that is not a function");
    for (const name of variables) known.add(name);
  };
  const checkNodes = (nodes: Node[], known: Set<string>, isInRange: boolean) => {
    for (const node of nodes) {
      if ((node.type === "break" || node.type === "continue") && !isInRange) fail(`${node.type} is outside a range`);
      const inner = "body" in node ? new Set(known) : known;
      if ("pipeline" in node && node.pipeline) checkPipeline(node.pipeline, inner);
      if (!("body" in node)) continue;
      checkNodes(node.body, inner, isInRange || node.type === "range");
      checkNodes(node.otherwise, inner, isInRange);
    }
  };
  for (const nodes of [body, ...defined.values()]) checkNodes(nodes, new Set(["$"]), false);
}

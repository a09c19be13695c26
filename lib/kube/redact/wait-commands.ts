/** Of a container's command, only its waiting is of use: that is how a Job is known to hold a gate. */
import { textAt, textsAt } from "@/lib/model/kube";
import { scrub } from "./scrub";

const PROGRAM = /(?<![\w.-])(kubectl|oc)[ \t]+/g;
const WORD = /(?:"[^"\n]*"|'[^'\n]*'|[^\s"';|&)`<>])+/y;
const WAITING_VERB = /^(?:wait|get|rollout status)(?: |$)/;
const KEPT_WITH_VALUE = /^(?:-[nlo]|--(?:namespace|for|timeout|selector|field-selector|output|context))$/;
const KEPT_ALONE = /^(?:-[Aw]|--(?:all|all-namespaces|watch|ignore-not-found|no-headers))$/;
const AWAITED_STATE = /\b(?:Succeeded|Available|Established|Ready|Running|Healthy|True)\b/;
const MAX_LINE = 4096;

/** The words of one command, and the rest of its line. */
function splitCommand(line: string, from: number): { words: string[]; rest: string } {
  const words: string[] = [];
  let at = from;
  for (;;) {
    WORD.lastIndex = at;
    const word = WORD.exec(line)?.[0];
    if (!word) break;
    at += word.length;
    if (line[at] !== ">") words.push(word);
    while (line[at] === " " || line[at] === "\t") at++;
  }
  return { words, rest: line.slice(at) };
}

/** Any flag that is not known to be harmless goes, with its value. */
function harmlessWords(words: readonly string[]): { kept: string[]; operands: string[] } {
  const kept: string[] = [];
  const operands: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    const [flag = ""] = word.split("=");
    const valueFollows = flag === word && !KEPT_ALONE.test(flag) && !words[at + 1]?.startsWith("-");
    if (!word.startsWith("-")) {
      kept.push(word);
      operands.push(word);
    } else if (KEPT_ALONE.test(flag) || KEPT_WITH_VALUE.test(flag) || /^-[nlo]\w/.test(flag)) {
      kept.push(word, ...(valueFollows && KEPT_WITH_VALUE.test(flag) ? words.slice(++at, at + 1) : []));
    } else if (valueFollows && flag !== "--insecure-skip-tls-verify") at++;
  }
  return { kept, operands };
}

function waitsOnLine(line: string): string[] {
  return [...line.matchAll(PROGRAM)].flatMap((program) => {
    const { words, rest } = splitCommand(line, program.index + program[0].length);
    const { kept, operands } = harmlessWords(words);
    if (!WAITING_VERB.test(operands.join(" "))) return [];
    const state = AWAITED_STATE.exec(rest.split(/;|&&/)[0] ?? "")?.[0];
    const command = scrub([program[1], ...kept].join(" ")) + (state ? ` | grep ${state}` : "");
    if (/\b(?:until|while)\b[^;]*$/.test(line.slice(0, program.index))) return [`until ${command}; do sleep 1; done`];
    return [/^[^;]*\|\|\s*(?:true|:|exit 0|echo)/.test(rest) ? `${command} || true` : command];
  });
}

/** The `kubectl` or `oc` calls of a container that wait or read, one a line, in the loop or `|| true` they had. */
export function waitCommands(container: unknown): string[] {
  const command = textsAt(container, "command");
  const runsKubectl = command.length === 0 && /\bkubectl\b/.test(textAt(container, "image") ?? "");
  const text = [...(runsKubectl ? ["kubectl"] : command), ...textsAt(container, "args")].join(" ");
  if (!/kubectl|oc\s/.test(text)) return [];
  return text
    .replace(/\\\n/g, " ")
    .split("\n")
    .filter((line) => !line.trimStart().startsWith("#"))
    .flatMap((line) => waitsOnLine(line.slice(0, MAX_LINE)));
}

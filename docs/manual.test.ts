/** Holds the manual's links, paths, commands and flags to the real files and the real program. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseConfig } from "@/lib/features/config/parse-config";
import { scripts } from "@/package.json";
import { createProgram } from "@/server/cli/program";

const MANUAL = readdirSync("docs").flatMap((file) => (file.endsWith(".md") ? `docs/${file}` : []));
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...MANUAL,
  ...readdirSync("examples").map((name) => `examples/${name}/README.md`),
];
const FLAGS = createProgram().commands.flatMap(({ options }) => options.map(({ long }) => long));
/** Of npm, kustomize-controller, argocd, the benchmarks and the integration suite. */
const OTHER_FLAGS = [
  "--install-links",
  "--custom-apply-stage-kinds",
  "--kube-context",
  "--core",
  "--port-forward",
  "--soak",
  "--save",
];
const FENCED = /^```[^]*?^```/gm;

const read = (file) => readFileSync(file, "utf8");
const prose = (page) => read(page).replace(FENCED, "");
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const spans = (page) => matches(prose(page), /`([^`]+)`/g);

/** As GitHub makes them. */
function anchors(page) {
  return matches(prose(page), /^#+ (.*)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function links(page) {
  return matches(prose(page), /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, file: path ? join(dirname(page), path) : page, anchor };
  });
}

/** The lines of its shell blocks, and its code spans. */
function code(page) {
  const blocks = matches(read(page), /^```sh\n([^]*?)^```/gm);
  return [...blocks.flatMap((block) => block.replaceAll("\\\n", "").split("\n")), ...spans(page)];
}

/** What the program says against these arguments, without running the command. */
function complaint(line) {
  const words = matches(line, /("[^"]*"|'[^']*'|\S+)/g);
  const end = words.findIndex((word) => /^[#>|&]/.test(word));
  const args = words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/^["']|["']$/g, ""));
  const program = createProgram();
  for (const command of [program, ...program.commands]) command.configureOutput({ writeErr() {} }).exitOverride();
  for (const command of program.commands) command.action(() => {});
  try {
    program.parse(args, { from: "user" });
    return [];
  } catch ({ code, message }) {
    // A sentence may name a command without its arguments.
    return code === "commander.missingArgument" && args.length === 1 ? [] : `wavegate ${line}: ${message}`;
  }
}

describe.each(PAGES)("%s", (page) => {
  test("its links and paths lead somewhere", () => {
    const isDead = ({ file, anchor }) => !existsSync(file) || (anchor && !anchors(file).includes(anchor));
    expect(links(page).filter(isDead)).toEqual([]);
    const paths = code(page).flatMap((line) =>
      matches(line, /(?:^| )((?:app|bench|components|deploy|docs|e2e|examples|lib|scripts|server)\/[\w./-]+)(?= |$)/g),
    );
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
  });

  test("its commands, flags and scripts are the program's", () => {
    const lines = code(page);
    expect(lines.flatMap((line) => matches(line, /^(?:\w+=\S+ )*wavegate (.+)/g)).flatMap(complaint)).toEqual([]);
    const flags = spans(page).flatMap((span) => (span.startsWith("--") ? matches(span, /(?:^| )(--[\w-]+)/g) : []));
    expect(flags.filter((flag) => ![...FLAGS, ...OTHER_FLAGS, "--help"].includes(flag))).toEqual([]);
    const run = lines.flatMap((line) => matches(line, /^npm run ([\w:]+)/g));
    expect(run.filter((name) => !(name in scripts))).toEqual([]);
  });
});

test("the README leads to every page", () => {
  expect(links("README.md").map(({ file }) => file)).toEqual(expect.arrayContaining(MANUAL));
});

test("the command line's page has every command and flag", () => {
  const words = new Set(spans("docs/cli.md").flatMap((span) => span.split(" ")));
  const commands = createProgram().commands.map((command) => command.name());
  expect([...new Set([...commands, ...FLAGS])].filter((word) => !words.has(word))).toEqual([]);
});

test("every example of a configuration is valid", () => {
  const examples = matches(read("docs/configuration.md"), /^```yaml\n([^]*?)^```/gm);
  expect(examples).not.toEqual([]);
  for (const example of examples) expect(() => parseConfig(example, "wavegate.yaml")).not.toThrow();
});

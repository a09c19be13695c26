// The yardstick for `check`: reads and parses every YAML file of a folder.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadAll } from "js-yaml";

const [folder] = process.argv.slice(2);
const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".yaml"));
console.log(files.flatMap((file) => loadAll(readFileSync(join(folder, file), "utf8"))).length);

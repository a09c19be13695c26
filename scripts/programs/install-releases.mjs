// Usage: install-releases.mjs FOLDER NAME... Gives the image the makers' releases that programs.mjs names.
import { join } from "node:path";
import { installRelease } from "./download.mjs";
import { RENDERERS } from "./programs.mjs";

const [folder, ...names] = process.argv.slice(2);
for (const name of names) {
  const program = RENDERERS.find((each) => each.name === name);
  if (!program) throw new Error(`There is no release of ${name}.`);
  await installRelease(program.release, join(folder, name));
}

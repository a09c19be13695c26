import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installFromDebian } from "./debian.mjs";
import { installRelease } from "./download.mjs";
import { run, say, which } from "./shell.mjs";

function link(name, source, tools) {
  mkdirSync(join(tools, "bin"), { recursive: true });
  rmSync(join(tools, "bin", name), { force: true });
  symlinkSync(join("..", source, name, "bin", name), join(tools, "bin", name));
  return true;
}

/** Each gets a prefix of its own, so that a package which cannot be had spoils no other. */
function installFromConda({ name, conda }, tools, path) {
  const installer = which(["micromamba", "mamba", "conda"], path);
  if (!conda || !installer) return false;
  say(`Installing ${name} from conda-forge into ${tools}`);
  const prefix = join(tools, "conda", name);
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", conda];
  return run(installer, args) && existsSync(join(prefix, "bin", name)) && link(name, "conda", tools);
}

function installFromPypi({ name, pypi }, tools) {
  say(`Installing ${name} from PyPI into ${tools}`);
  const prefix = join(tools, "pypi", name);
  if (!run("python3", ["-m", "venv", prefix]) || !run(join(prefix, "bin", "pip"), ["install", "--quiet", pypi]))
    throw new Error(`Could not get ${name}. Put it on PATH, or install micromamba.`);
  return link(name, "pypi", tools);
}

/** Gives a PATH that has all these programs: from `path`, else conda-forge or Debian, else their makers. */
export async function providePrograms(programs, tools, path) {
  const bin = join(tools, "bin");
  const fullPath = path.split(delimiter).includes(bin) ? path : [path, bin].join(delimiter);
  for (const program of programs) {
    const { name, debian, pypi, release } = program;
    const isPackaged = () =>
      installFromConda(program, tools, path) ||
      (debian && installFromDebian([debian], path)) ||
      (pypi && installFromPypi(program, tools));
    if (!which([name], fullPath) && !isPackaged()) {
      say(`Downloading ${name} from ${release.url}`);
      await installRelease(release, join(bin, name)).catch((error) => {
        throw new Error(`Could not get ${name}: ${error.message}. Put it on PATH, or install micromamba.`);
      });
    }
    console.log(`Using ${which([name], fullPath)}`);
  }
  return fullPath;
}

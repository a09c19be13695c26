/** The pages of the guard. They are written here so that nobody reaches Next before signing in. */
import { readFileSync } from "node:fs";
import { once } from "@/lib/base/collections";
import { xmlText } from "@/lib/base/escape";
import { BUILD, packageFile } from "@/server/base/package-file";
import { cookiesNamed } from "./cookies";
import { FONT_PATH, SIGN_OUT_PATH } from "./paths";
import type { Visit } from "./visit";

/** Every text is escaped as it is written. */
export interface Page {
  title: string;
  lines?: string[];
  problem?: string;
  /** The first is the one that most viewers want. */
  links?: { label: string; href: string }[];
  /** The label of a field for a token. Its form posts to the address of the page. */
  tokenLabel?: string;
  offersSignOut?: boolean;
}

const assets = once(() => {
  const read = (built: string, source: string) => readFileSync(packageFile(BUILD ? built : source));
  return {
    colours: String(read("tokens.css", "app/tokens.css")),
    icon: `data:image/svg+xml;base64,${read("icon.svg", "public/icon.svg").toString("base64")}`,
    font: read("inter.woff2", "node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2"),
  };
});

const STYLE = `
@font-face { font-family: Inter; font-weight: 100 900; font-display: swap; src: url(${FONT_PATH}) }
* { box-sizing: border-box; margin: 0 }
body { display: grid; place-items: center; min-height: 100dvh; padding: 1rem 1rem 12vh; background: var(--canvas);
  color: var(--ink); font: 14px/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere }
main { display: grid; gap: 1rem; width: min(24rem, 100%); padding: 1.75rem; background: var(--surface);
  border: 1px solid var(--line); border-radius: .75rem }
header { display: flex; align-items: center; gap: .5rem; font-size: 15px; font-weight: 600 }
h1 { margin-top: .5rem; font-size: 1.25rem; line-height: 1.3; font-weight: 600; letter-spacing: -.015em }
p { color: var(--muted) }
[role=alert] { padding: .5rem .75rem; border: 1px solid var(--tint); border-radius: .5rem; background: var(--wash);
  color: var(--tone) }
form { display: grid; gap: .5rem }
:is(a, p) + form:has(input) { margin-top: .25rem; padding-top: 1rem; border-top: 1px solid var(--line) }
label, a, button { font: inherit; font-weight: 500 }
a, button, input { padding: .5rem .75rem; border: 1px solid var(--line-strong); border-radius: .5rem;
  background: var(--surface); color: inherit }
input { min-width: 0; font: inherit; font-size: 1rem; line-height: 21px }
a, button { text-align: center; text-decoration: none; cursor: pointer }
:is(a, button):hover { background: var(--sunken) }
.first, .first:hover { border-color: var(--accent); background: var(--accent); color: var(--surface) }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }`;

const tokenForm = (label: string, isFirst: boolean) => `<form method="post">
<label for="token">${xmlText(label)}</label>
<input id="token" name="token" type="password" autocomplete="current-password" required${isFirst ? " autofocus" : ""}>
<button${isFirst ? ' class="first"' : ""}>Sign in${isFirst ? "" : " with the token"}</button>
</form>`;

export function sendPage(
  { request, response, nonce }: Pick<Visit, "request" | "response" | "nonce">,
  status: number,
  page: Page,
): void {
  const { title, lines = [], problem, links = [], tokenLabel, offersSignOut } = page;
  const { colours, icon } = assets();
  const [theme = ""] = cookiesNamed(request, "wavegate-theme");
  const parts = [
    ...lines.map((line) => `<p>${xmlText(line)}</p>`),
    problem && `<p role="alert" data-tone="bad">${xmlText(problem)}</p>`,
    ...links.map(
      ({ label, href }, at) => `<a${at ? "" : ' class="first"'} href="${xmlText(href)}">${xmlText(label)}</a>`,
    ),
    tokenLabel && tokenForm(tokenLabel, links.length === 0 && !offersSignOut),
    offersSignOut && `<form method="post" action="${SIGN_OUT_PATH}"><button>Sign out</button></form>`,
  ];
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  response.writeHead(status, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" });
  response.end(`<!doctype html>
<html lang="en" data-theme="${xmlText(theme)}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${xmlText(title)} · Wavegate</title>
<link rel="icon" href="${icon}">
<style nonce="${nonce}">${colours}${STYLE}</style>
<main>
<header><img src="${icon}" alt="" width="24" height="24">Wavegate</header>
<h1>${xmlText(title)}</h1>
${parts.filter(Boolean).join("\n")}
</main>
</html>`);
}

export function sendFont({ response }: Visit): void {
  response.writeHead(200, { "content-type": "font/woff2", "cache-control": "max-age=86400" }).end(assets().font);
}

import { hideQuotedObjects } from "./quoted-objects";
import { MASK, SECRET_WORD } from "./secret-names";

/** Short names and timestamps, which are most of a status. */
const PLAINLY_HARMLESS = /^(?:[\w./-]{0,19}|\d{4}-\d\d-\d\dT[\d:.]+Z)$/;

// Every repetition that can fail is bounded: these run on text that users and operators write.
const USERINFO = /\b([a-z][a-z0-9+]{0,15}):\/\/([^\s/"'<>]{1,2048})@/gi;
const PASSWORD_WITH_SLASH = /:\/\/[^\s/:@"']{1,128}:(?!\d{1,5}\/)[^\s@"']{1,512}@/g;
const DSN_PASSWORD = /:[^\s:@/]{1,256}@(?=tcp\(|unix\()/g;
const QUERY_VALUE = /([?&]([\w.-]{1,64})=)[^\s&"'<>]+/g;
const HARMLESS_QUERY = /^(?:timeout|ref|version|submodules|service|scope|limit|watch|dryRun|field\w+|labelSelector)$/;
const WEBHOOK_PATH = /(hooks\.slack\.com\/\w{1,16}\/|\/api\/webhooks\/|\/webhookb2\/)[^\s"'<>]+/g;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,24}PRIVATE KEY-----|$)/g;
const KNOWN_TOKEN =
  /(?<![\w-])(?:gh[pousr]_\w{16,}|github_pat_\w{16,}|glpat-[\w-]{16,}|xox[a-z]-[\w-]{10,}|A[KS]IA[A-Z0-9]{16}|hvs\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w.-]+)/g;
const AUTHORIZATION = /\b(authorization"?[:=] ?"?(?:(?:bearer|basic|token) |(?![a-z]+\b(?![\w~+/=-]))))[\w.~+/=-]+/gi;
const BEARER = /\b((?:[Bb]earer|Basic) )(?![a-z]+(?![\w~+/=-]))[\w.~+/=-]{6,}/g;
const VALUE = String.raw`\\?"(?:[^"\\\n]|\\[^"])*\\?"?|'[^'\n]*'?|[^\s"',;&]+`;
const ASSIGNMENT = new RegExp(String.raw`(${SECRET_WORD})(\\?["']? ?(?:=|: ?))(${VALUE})`, "gi");
const FLAG = new RegExp(String.raw`((?<![\w-])--[\w-]{0,40}?(?:${SECRET_WORD}) )(?!-)(?:${VALUE})`, "gi");

function withoutUserinfo(whole: string, scheme: string, userinfo: string): string {
  return scheme.endsWith("ssh") && !userinfo.includes(":") ? whole : `${scheme}://`;
}

/** "cannot get token: connection refused" and "registry/vault-token:1.2" look like assignments, and are not. */
function withoutAssignedValue(whole: string, word: string, sign: string, value: string, at: number, text: string) {
  if (sign.startsWith(":")) {
    const endsPath = /\/[\w.-]*$/.test(text.slice(Math.max(0, at - 253), at));
    const startsProse = /^[A-Za-z][a-z]*:?$/.test(value) && text[at + whole.length] === " ";
    if (endsPath || (!/^pass/i.test(word) && (startsProse || sign === ":"))) return whole;
  }
  return `${word}${sign}${MASK}`;
}

/** Takes credentials out of a URL or a message. Kubernetes' own wording, and the names in it, stay as they are. */
export function scrub(text: string): string {
  if (PLAINLY_HARMLESS.test(text)) return text;
  const tokenless = text.replace(KNOWN_TOKEN, MASK);
  if (!/[\s:=]/.test(tokenless)) return tokenless;
  return hideQuotedObjects(tokenless)
    .replace(PRIVATE_KEY, MASK)
    .replace(USERINFO, withoutUserinfo)
    .replace(PASSWORD_WITH_SLASH, "://")
    .replace(DSN_PASSWORD, `:${MASK}@`)
    .replace(QUERY_VALUE, (whole, start: string, name: string) => (HARMLESS_QUERY.test(name) ? whole : start + MASK))
    .replace(WEBHOOK_PATH, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`)
    .replace(AUTHORIZATION, `$1${MASK}`)
    .replace(ASSIGNMENT, withoutAssignedValue)
    .replace(FLAG, `$1${MASK}`);
}

/** What stands in for a value that is not shown. */
export const MASK = "[redacted]";

/** How the name of a credential ends. `secretName` and `tokenRef` do not: they point at one. */
export const SECRET_WORD =
  "pass(?:word|wd|phrase)|[_-]pass|pwd|secret|token|credentials?|connection[_-]?string|" +
  "(?:api|access|account|private|secret|license|signing|encryption|client)[_-]?key(?:[_-]?(?:id|data))?";

const SECRET_NAME = new RegExp(`(?:${SECRET_WORD}|^pass|^pin|auth|authorization|dsn|kubeconfig)$`, "i");

const MOST_KNOWN_KEYS = 10_000;
const LONGEST_KNOWN_KEY = 64;
/** Answers are remembered, since the same few field names come by the million. */
const answers = new Map<string, boolean>();

export function namesSecret(key: string): boolean {
  let answer = answers.get(key);
  if (answer === undefined) {
    answer = SECRET_NAME.test(key);
    if (answers.size < MOST_KNOWN_KEYS && key.length <= LONGEST_KNOWN_KEY) answers.set(key, answer);
  }
  return answer;
}

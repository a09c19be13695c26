/** What stands in for a value that is not shown. */
export const MASK = "[redacted]";

/** How the name of a credential ends. `secretName` and `tokenRef` do not: they point at one. */
export const SECRET_WORD =
  "pass(?:word|wd|phrase)|[_-]pass|pwd|secret|token|credentials?|connection[_-]?string|" +
  "(?:api|access|account|private|secret|license|signing|encryption|client)[_-]?key(?:[_-]?(?:id|data))?";

const SECRET_NAME = new RegExp(`(?:${SECRET_WORD}|^pass|^pin|auth|authorization|dsn|kubeconfig)$`, "i");

export function namesSecret(key: string): boolean {
  return SECRET_NAME.test(key);
}

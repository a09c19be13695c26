/** A control character can end a paste early, and fish reads a backslash even in single quotes. */
const UNSAFE_WHEN_PASTED = /[\p{Cc}\\]/gu;

/** One word for a shell. Plain names stay as they are, so that commands read well. */
export function shellQuote(word: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) return word;
  return `'${word.replace(UNSAFE_WHEN_PASTED, "\ufffd").replaceAll("'", `'\\''`)}'`;
}

/** Keeps a program from taking a name for one of its flags, by spoiling a leading dash. */
export function notAFlag(name: string): string {
  return name.replace(/^-/, "\ufffd");
}

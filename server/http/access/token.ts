import { createHash, createHmac, timingSafeEqual } from "node:crypto";

const digest = (text: string) => createHash("sha256").update(text).digest();

const same = (a: string, b: string) => timingSafeEqual(digest(a), digest(b));

/** A secret to sign in with. Changing it ends every session that it began. */
export class Token {
  readonly #secret: string;

  constructor(secret: string) {
    this.#secret = secret;
  }

  matches(given: string | undefined): boolean {
    return given !== undefined && same(given, this.#secret);
  }

  equals(other: Token): boolean {
    return other.matches(this.#secret);
  }

  /** Under what the server keeps the session of this cookie. */
  keyOf(cookie: string): string {
    return createHmac("sha256", this.#secret).update(`key ${cookie}`).digest("hex");
  }

  /** A cookie that proves itself, and so outlasts the loss of all that the server keeps. */
  pass(expiresAt: number): string {
    return `${expiresAt}.${createHmac("sha256", this.#secret).update(`session ${expiresAt}`).digest("base64url")}`;
  }

  /** When a cookie from `pass` expires, or 0 for any other. */
  expiryOf(cookie: string): number {
    const expiresAt = Number(cookie.split(".")[0]);
    return same(cookie, this.pass(expiresAt)) ? expiresAt : 0;
  }
}

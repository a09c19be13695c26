import { createHash, createHmac, timingSafeEqual } from "node:crypto";

const digest = (text: string) => createHash("sha256").update(text).digest();

const same = (a: string, b: string) => timingSafeEqual(digest(a), digest(b));

/** A secret, and the sessions that it signs. A session outlasts a restart, and ends when the secret changes. */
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

  session(expiresAt: number): string {
    return `${expiresAt}.${createHmac("sha256", this.#secret).update(`session ${expiresAt}`).digest("base64url")}`;
  }

  signed(session: string, now: number): boolean {
    const expiresAt = Number(session.split(".")[0]);
    return expiresAt > now && same(session, this.session(expiresAt));
  }
}

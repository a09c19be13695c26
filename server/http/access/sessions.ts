import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { failureText } from "@/server/base/failure";

const session = z.object({
  expiresAt: z.number(),
  /** It stands for a wallboard's cookie that has signed out. */
  isRevocation: z.boolean().optional(),
  /** Who signed in at the OIDC provider, and their session there. Absent for a token's session. */
  person: z
    .object({ subject: z.string(), name: z.string(), groups: z.array(z.string()), sid: z.string().optional() })
    .optional(),
});

export type Session = z.infer<typeof session> & {
  /** Stays in memory: other services of the same provider might take it as a login. */
  idToken?: string;
};

/** A program that signs in for each request pushes out only its own sessions. */
const MOST_FOR_ONE = 1000;

/**
 * The sessions that are open, by a digest of their cookie. Each has a file, so that it outlasts a restart; a session
 * whose file is lost has ended. No file holds anything to sign in with.
 */
export class Sessions {
  readonly #open = new Map<string, Session>();
  readonly #folder: string;
  #hasWarned = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async load(): Promise<void> {
    for (const key of await readdir(this.#folder).catch(() => [])) {
      const stored: unknown = await readFile(join(this.#folder, key), "utf8")
        .then(JSON.parse)
        .catch(() => undefined);
      this.#open.set(key, session.safeParse(stored).data ?? { expiresAt: 0 });
    }
    await this.end(({ expiresAt }) => expiresAt <= Date.now());
  }

  get(key: string): Session | undefined {
    const found = this.#open.get(key);
    return found && found.expiresAt > Date.now() ? found : undefined;
  }

  async add(key: string, added: Session): Promise<void> {
    const own = [...this.#open.values()].filter(
      ({ person, isRevocation }) => person?.subject === added.person?.subject && isRevocation === added.isRevocation,
    );
    const oldest = own.length >= MOST_FOR_ONE ? own[0] : undefined;
    this.#open.set(key, added);
    await this.end((each) => each === oldest || each.expiresAt <= Date.now());
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
      .then(() => writeFile(join(this.#folder, key), JSON.stringify(session.parse(added)), { mode: 0o600 }))
      .catch((error: unknown) => this.#warn(error));
  }

  async end(isOver: (session: Session) => boolean): Promise<void> {
    const keys = [...this.#open].flatMap(([key, each]) => (isOver(each) ? key : []));
    for (const key of keys) this.#open.delete(key);
    for (const key of keys) await rm(join(this.#folder, key), { force: true }).catch((error) => this.#warn(error));
  }

  #warn(error: unknown): void {
    if (!this.#hasWarned)
      console.error(`Sessions will not outlast a restart. Set WAVEGATE_STATE_DIR: ${failureText(error)}`);
    this.#hasWarned = true;
  }
}

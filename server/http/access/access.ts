import { join } from "node:path";
import { printable } from "@/lib/base/escape";
import type { Environment } from "@/server/base/environment";
import { stateFolder } from "@/server/base/state-folder";
import type { ListenOptions } from "@/server/engine/options";
import { readUserFile } from "@/server/sources/config/read-user-file";
import { parseAccessFile } from "./access-file";
import { policyFrom, type Policy } from "./policy";
import { Sessions } from "./sessions";

/** Who may look, as of now. */
export interface Access {
  policy: Policy;
  readonly sessions: Sessions;
  /**
   * Reads the access file again. A change counts once two calls in a row have seen it, since a file that is half
   * written may be valid, and grant more than the whole.
   */
  follow(): Promise<void>;
}

/** Throws for a mistake in the options, the environment or the access file. */
export async function openAccess(options: ListenOptions, env: Environment): Promise<Access> {
  const { accessFile } = options;
  const read = async () => (accessFile ? readUserFile(accessFile) : undefined);
  const parse = (text: string | undefined) => (accessFile ? parseAccessFile(accessFile, text) : undefined);
  let taken = await read();
  let seen = taken;
  let file = parse(taken);

  async function take(text: string | undefined) {
    const next = parse(text);
    if ((file?.groups ?? file?.everyone) && !(next?.groups ?? next?.everyone) && access.policy.proxy)
      throw new Error(
        `${accessFile}: its groups are gone. To let all who sign on see everything, write \`everyone: all\`.`,
      );
    access.policy = await policyFrom(options, env, next);
    file = next;
    console.error(`Read ${accessFile} again.`);
  }

  async function follow() {
    const text = await read().catch(() => undefined);
    const isSteady = text === seen;
    seen = text;
    if (!isSteady || text === taken) return;
    taken = text;
    await take(text).catch(({ message }: Error) =>
      console.error(printable(`${message}\nThe last good access file stays in force.`)),
    );
  }

  const sessions = new Sessions(join(stateFolder(env), "sessions"));
  const access = { policy: await policyFrom(options, env, file), sessions, follow };
  const { token, wallboardToken } = access.policy;
  if (token ?? wallboardToken ?? file) await sessions.load();
  return access;
}

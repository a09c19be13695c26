import type { Command } from "commander";
import type { ListenOptions } from "@/server/engine/options";
import { portNumber, repeated } from "./flag-values";
import { emit } from "./output";

export interface ListenFlags {
  host?: string;
  port: number;
  access?: string;
  trustedProxy?: string[];
  publicHost?: string[];
  auth: boolean;
}

const DEFAULT_PORT = 4590;

const ACCESS_HELP = `
Beyond loopback, choose who may look: set WAVEGATE_TOKEN, or give --access, --trusted-proxy or --no-auth.
WAVEGATE_WALLBOARD_TOKEN opens only the wallboard.`;

export function withListenFlags(command: Command): Command {
  return command
    .optionsGroup("Server:")
    .option("-p, --port <number>", "0 picks a free one", portNumber, DEFAULT_PORT)
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--public-host <name>", "a name under which viewers reach the server (repeatable)", repeated)
    .option("--trusted-proxy <cidr>", "believe the sign-on headers of this proxy (repeatable)", repeated)
    .option("--access <file>", "the OIDC provider or sign-on proxy, and what each group may see")
    .option("--no-auth", "let in everyone who can reach the address")
    .addHelpText("after", ACCESS_HELP);
}

export function listenOptions({ host, port, access, trustedProxy, publicHost, auth }: ListenFlags): ListenOptions {
  return { host, port, accessFile: access, trustedProxies: trustedProxy, publicHosts: publicHost, noAuth: !auth };
}

export function announce({ url }: { url: string }): Promise<void> {
  return emit(`Wavegate is at ${url}\n`, {});
}

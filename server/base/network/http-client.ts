/** Load this late in place of undici: in the bundle, `import()` of a CommonJS package gives only its default export. */
import { isIP, type LookupFunction } from "node:net";
import { Agent, EnvHttpProxyAgent, type Dispatcher } from "undici";

export { request } from "undici";

/** Connects to these addresses whatever the name, or else to the environment's proxy. */
export function agentFor(addresses: readonly string[], isProxied: boolean): Dispatcher {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  const lookup: LookupFunction = (name, _options, answer) =>
    process.nextTick(answer, found.length > 0 ? null : new Error(`${name} was not found`), found);
  // With `autoSelectFamily`, Node asks for all addresses and tries each.
  const options = { connect: { lookup, autoSelectFamily: true } };
  return isProxied ? new EnvHttpProxyAgent(options) : new Agent(options);
}

/** Load this late in place of undici: in the bundle, `import()` of a CommonJS package gives only its default export. */
export { Agent, EnvHttpProxyAgent, request } from "undici";

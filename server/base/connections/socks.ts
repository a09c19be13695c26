/** Load this late in place of the package: in the bundle, `import()` of CommonJS gives only its default export. */
export { SocksClient } from "socks";

import { expect, it } from "vitest";
import { proxyFromEnvironment } from "./proxy";

it.each([
  ["https://api.corp.test", "corp.test", true],
  ["https://corp.test", "corp.test", true],
  ["https://corp.test", ".corp.test", false],
  ["https://API.corp.test", "a.test, *.Corp.test", true],
  ["https://apicorp.test", "corp.test", false],
  ["https://api.corp.test", "corp.test:443", true],
  ["https://api.corp.test:6443", "corp.test:443", false],
  ["https://api.corp.test", "*corp.test,,:443", false],
  ["https://[2001:db8::1]:6443", "2001:db8::/32", true],
  ["https://[2001:db8::1]:6443", "[2001:db8:0::1]:6443", true],
  ["https://[2001:db8::1]:6443", "2001:db8::2", false],
  ["https://localhost", "", true],
  ["http://api.corp.test", "", true],
])("%s with NO_PROXY=%s goes direct: %s", (url, NO_PROXY, isDirect) => {
  const proxy = proxyFromEnvironment(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY });
  expect(proxy?.href).toBe(isDirect ? undefined : "http://proxy.test:3128/");
});

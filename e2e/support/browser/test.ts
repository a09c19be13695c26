import AxeBuilder from "@axe-core/playwright";
import { test as base, expect as baseExpect, type Page } from "@playwright/test";

/** On a busy machine, a page can take this long to draw. A wait that is met ends at once. */
const PATIENCE_MS = 60_000;

export const expect = baseExpect.configure({ timeout: PATIENCE_MS });

/** Fails any test whose page calls another host, throws, opens a prompt or breaks the content security policy. */
export const test = base.extend({
  page: async ({ page }, run) => {
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("request", (request) => {
      const { protocol, hostname } = new URL(request.url());
      if (protocol.startsWith("http") && hostname !== "127.0.0.1") faults.push(`request to ${request.url()}`);
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("dialog", (dialog) => {
      faults.push(`prompt: ${dialog.message()}`);
      void dialog.dismiss();
    });
    await run(page);
    expect(faults).toEqual([]);
  },
});

/** axe finds nothing on the page as it is, light or dark. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    // The builder would send and compile axe's megabyte of source twice for every check.
    const axeSource = (await page.evaluate(() => "axe" in window)) ? "// already loaded" : undefined;
    const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
    // Only colours differ in the dark.
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
    );
    expect(found, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}

export const answer = (page: Page) => page.getByRole("region", { name: "Answer" });
export const inspector = (page: Page) => page.getByRole("region", { name: "Inspector" });
export const graph = (page: Page) => page.getByRole("group", { name: /^Graph of/ });

/** A card is named "Kind name: state". */
export const card = (page: Page, name: string | RegExp) => graph(page).getByRole("button", { name });

export const wavesOf = (server: { url: string }, name: string) => `${server.url}/waves?unit=Application/argocd/${name}`;

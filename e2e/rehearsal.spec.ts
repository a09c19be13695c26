import { inWave, widget, widgetCrd, widgetOperator, widgetWebhook } from "./support/builders/manifests";
import { createRepository } from "./support/browser/repository";
import { application } from "@/e2e/support/builders/argocd";
import { answer, expect, expectAccessible, test } from "./support/browser/test";
import { startWavegate } from "./support/browser/wavegate";

let repository, server;

test.beforeAll(async () => {
  repository = createRepository();
  repository.save("root.yaml", [application("root", "apps")]);
  repository.save("apps/apps.yaml", [inWave(-1, application("widgets", "widgets")), application("shop", "shop")]);
  repository.save("widgets/all.yaml", [widgetCrd(), ...widgetOperator("default"), widgetWebhook("default")]);
  repository.save("shop/all.yaml", [widget()]);
  repository.commit("Add the shop");
  server = await startWavegate(["serve", repository.folder, "--offline"]);
});

test.afterAll(async () => {
  await server?.stop();
  repository.remove();
});

test("a reviewer watches a race being lost, then asks what if the operator never comes up", async ({ page }) => {
  const result = page.getByRole("region", { name: "Result" });
  const schedule = page.getByRole("combobox", { name: "Schedule" });
  await page.goto(`${server.url}/rehearsal`);
  await expect(result).toContainText("The rebuild converges: 3 units");
  await expect(page.getByText("A simulation. Nothing is applied to any cluster.")).toBeVisible();

  await schedule.selectOption({ index: 1 });
  await expect(result).toContainText("permanent if it takes more than 5 min 12 s to come up");
  await expect(page.getByRole("region", { name: "Stuck (1)" })).toContainText("It gave up after 6 attempts");
  await expect(page.getByText("Simulation at 5:32")).toBeVisible();

  await page.getByRole("button", { name: "Play" }).click();
  await expect(answer(page)).toContainText("went ahead while widget-operator in wave -1 is not ready");
  await page.getByRole("button", { name: "Pause" }).click();
  await expect(page).toHaveURL(/finding=leaky-gate-.*elapsed=\d+/);
  await expectAccessible(page);

  // Safari throws at a page that changes its address on every step of a drag.
  const addressChanges = await page.getByRole("slider").evaluate((slider) => {
    const addresses = new Set([location.href]);
    for (const key of ["End", "ArrowRight", "Home"]) {
      slider.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      addresses.add(location.href);
    }
    return addresses.size - 1;
  });
  expect(addressChanges).toBe(0);
  await expect(page.getByText("Simulation at 0:00")).toBeVisible();

  await schedule.selectOption("");
  await page.getByLabel("How slow").selectOption("never");
  await page.getByRole("button", { name: "Rehearse", exact: true }).click();
  await expect(page.getByRole("region", { name: "Stuck (2)" })).toContainText("widget-operator never comes up");
  await page.getByRole("button", { name: "Take back: widget-operator never comes up" }).click();
  await expect(result).toContainText("The rebuild converges");

  await page.goto(`${server.url}/rehearsal?slow=nobody=1m`);
  await expect(page.getByText("There is no operator nobody. The operators are widget-operator.")).toBeVisible();
});

test("a reviewer plays a teardown, and the change in the working folder", async ({ page }) => {
  const result = page.getByRole("region", { name: "Result" });
  const subject = page.getByRole("combobox", { name: "Subject" });
  await page.goto(`${server.url}/rehearsal`);
  await subject.selectOption("A teardown");
  await expect(result).toContainText("The teardown finishes");
  await expect(page.getByRole("region", { name: "Deletions (1)" })).toContainText("Application root");
  await expect(answer(page)).toContainText("Application root is gone.");
  await expectAccessible(page);

  repository.save("shop/all.yaml", [widget(), widget("second")]);
  await subject.selectOption("From HEAD");
  await expect(result).toContainText("The change converges: 1 unit");
  await expect(page.locator("#stage").getByRole("heading", { name: "shop", exact: true })).toBeVisible();
});

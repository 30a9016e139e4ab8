import { ensureProgram } from '@countersign/testing';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Runs Chromium around the enclosing `describe`. A page error, a policy violation or an outside request fails its test. */
export function inChromium() {
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: await ensureProgram('chromium', 'chromium'),
      args: FLAGS,
    });
  }, 600_000);
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** A page in a browser profile of its own, which lasts for the current test. */
  return async function newPage(options: BrowserContextOptions = {}) {
    const context = await browser.newContext({
      ...DESKTOP,
      reducedMotion: 'reduce',
      locale: 'en-US',
      ...options,
    });
    context.setDefaultTimeout(30_000);
    context.on('weberror', (error) => faults.push(String(error.error().stack)));
    context.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    await context.route(
      ({ hostname }) => hostname !== '127.0.0.1',
      (route) => {
        faults.push(`An outside request to ${route.request().url()}`);
        return route.abort();
      },
    );
    return context.newPage();
  };
}

/** Waits until it is on screen. */
export function see(locator: Locator) {
  return locator.filter({ visible: true }).first().waitFor();
}

export function gone(locator: Locator) {
  return locator.first().waitFor({ state: 'hidden' });
}

export function button(within: Page | Locator, name: string | RegExp) {
  return within.getByRole('button', { name, exact: typeof name === 'string' });
}

/** What axe finds serious or critical on the page as it stands. */
export async function accessibilityFaults(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

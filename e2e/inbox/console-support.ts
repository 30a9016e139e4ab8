import { text } from 'node:stream/consumers';
import type { Locator, Page } from 'playwright-core';
import { accessibilityFaults, button, gone } from './support.js';

export const link = (within: Page | Locator, name: string) => within.getByRole('link', { name, exact: true });
export const field = (within: Page | Locator, name: string) => within.getByLabel(name, { exact: true });
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const group = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const row = (within: Page | Locator, hasText: string) => within.getByRole('row').filter({ hasText });
export const go = (page: Page, name: string) => link(page.getByRole('navigation'), name).click();
export const offeredPages = (page: Page) =>
  page.getByRole('navigation').getByRole('group').getByRole('link').allInnerTexts();
export const confirm = (page: Page, name: string) => button(page.getByRole('dialog'), name).click();
export const revealed = (page: Page, name: string) => group(page, name).locator('pre').innerText();
export const figure = (page: Page, label: string) =>
  page.locator(`.figures dt:text-is("${label}") + dd`).innerText();

export async function choose(page: Page, of: string, name: string) {
  await button(page, `Actions for ${of}`).click();
  await page.getByRole('menuitem', { name }).click();
}

export async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), link(page, name).click()]);
  return text(await file.createReadStream());
}

export async function isAccessible(page: Page) {
  await gone(page.locator('[role=progressbar], [aria-busy=true]'));
  expect(await accessibilityFaults(page)).toEqual([]);
}

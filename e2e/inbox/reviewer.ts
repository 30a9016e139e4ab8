import type { Page } from 'playwright-core';
import { person } from '../people/support.js';
import type { TestProject } from '../support/index.js';
import { see } from './support.js';

/** Signs a new member of the project in on this page. `base` is the inbox's address, if it is behind a proxy. */
export async function reviewerOn(
  page: Page,
  project: TestProject,
  role = 'reviewer',
  base = project.admin.url,
) {
  const me = await person(project, role);
  const [name, value] = me.cookie.split('=');
  await page.context().addCookies([{ name, value, url: new URL(base).origin }]);
  return Object.assign(me, {
    visit: (path: string) => page.goto(base + path),
    async open(id: string) {
      await page.goto(`${base}/reviews/${id}`);
      await see(page.getByRole('heading', { name: 'Activity' }));
    },
  });
}

export const field = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const input = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
export const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true });
export const alert = (page: Page, text: string) => page.getByRole('alert').filter({ hasText: text });
export const rows = (page: Page) =>
  page.getByRole('list', { name: 'Reviews', exact: true }).getByRole('listitem');
export const rowTitles = (page: Page) => rows(page).locator('strong').allInnerTexts();

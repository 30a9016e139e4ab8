import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { freePort } from '@countersign/testing';
import { person, template } from '../people/support.js';
import { deployed, EMAIL, eventually, receiver } from '../support/index.js';
import { field, heading, input, reviewerOn, rows, rowTitles } from './reviewer.js';
import { accessibilityFaults, button, inChromium, PHONE, see } from './support.js';

// Everything here goes through a proxy that serves the inbox under /review/, and nothing else.
const port = await freePort();
const base = `http://127.0.0.1:${port}/review`;
const deployment = deployed('services', { env: { COUNTERSIGN_PUBLIC_URL: base } });
const strays: string[] = [];
const proxy = createServer((incoming, outgoing) => {
  const { url = '', method, headers } = incoming;
  if (!url.startsWith('/review/')) return void (strays.push(url), outgoing.writeHead(404).end());
  const onward = request(deployment.url + url.slice('/review'.length), { method, headers }, (response) =>
    response.pipe(outgoing.writeHead(response.statusCode!, response.headers)),
  );
  outgoing.on('close', () => onward.destroy());
  incoming.pipe(onward.on('error', () => outgoing.destroy()));
});
beforeAll(() => once(proxy.listen(port, '127.0.0.1'), 'listening'));
afterAll(() => proxy.close().closeAllConnections());
afterEach(() => expect(strays.splice(0)).toEqual([]));
const newPage = inChromium();

async function start(options?: object) {
  const [project, page] = await Promise.all([deployment.project(), newPage(options)]);
  return { ...project, project, page, me: await reviewerOn(page, project, 'reviewer', base) };
}

test('a long line is readable to its end, hidden characters are marked, and markup stays text', async () => {
  const { agent, page, me } = await start(PHONE);
  const line = `<img src=x onerror=alert(1)><b>pay\u200b\u202e\0\ud800${'x'.repeat(5000)}THE-END`;
  const { id } = await agent.submit({
    title: 'a\u202eb',
    payload: { to: line, subject: line, body: line, tone: 'x'.repeat(5000), ['__proto__']: 'bcc' },
  });
  await me.open(id);
  for (const name of ['To', 'Subject', 'Body']) {
    const shown = field(page, name).locator('.prose');
    expect(await shown.innerText()).toBe(line.replace('\u200b\u202e\0\ud800', 'U+200B U+202E U+0000 U+D800'));
    expect(
      await shown.evaluate((box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight]),
    ).toEqual([0, 0]);
    expect((await shown.boundingBox())!.width).toBeLessThan(PHONE.viewport.width);
  }
  expect(await input(page, 'Tone').evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  expect(await page.locator('.proposal :is(img, b)').count()).toBe(0);
  expect(await page.locator('body').textContent()).not.toMatch(/[\u200b\u202e]/);
  await see(field(page, '__proto__').getByText('Not in the template'));

  // The sidebar is hidden at this width, and must not hide the dialog with it.
  await page.keyboard.press('?');
  await see(heading(page, 'Keyboard shortcuts'));
});

test('Markdown hides nothing, only web links are live, and a remote image waits for a click', async () => {
  const [{ agent, page, me }, host] = await Promise.all([start(), receiver()]);
  const text = [
    `[docs](https://example.com/docs "in a title") [run](javascript:alert(1)) [near](/settings) ![in an alt](${host.url})`,
    '<!-- in a comment --> &#x202E;',
    'an entity &#x202E;',
    '[//]: # (in a definition)',
    '[^1]: in a footnote',
    '| a |\n|-|\n| b | in a spare cell |',
  ].join('\n\n');
  const fields = [
    { key: 'text', type: 'markdown' },
    { key: 'site', type: 'url', readonly: true },
  ];
  const { review_id } = await agent.ok('POST', '~/v1/reviews', {
    title: 'Links',
    fields,
    initial_values: { text, site: 'javascript:alert(1)' },
    attachments: [
      { name: 'Brief', url: 'https://example.com/brief.pdf', pages: 3 },
      'javascript:alert(2)',
      [7],
    ],
  });
  await me.open(review_id);
  await see(field(page, 'text').getByRole('table'));
  const shown = await page.locator('.proposal').innerText();
  for (const part of [
    'in a title',
    'in an alt',
    'in a comment',
    'in a definition',
    'in a footnote',
    'in a spare cell',
    'entity [U+202E]',
    'https://example.com/docs',
    'pages: 3',
    'alert(2)',
    '7',
  ])
    expect(shown).toContain(part);
  const links = await page
    .locator('.proposal a')
    .evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  expect(links).toEqual(['https://example.com/docs', host.url, 'https://example.com/brief.pdf']);
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(host.requests).toEqual([]);
  await button(page, /Load image/).click();
  expect((await host.got()).headers.referer).toBeUndefined();
});

test('every type of field is edited with its type kept, and big numbers stay exact', async () => {
  const [{ project, agent, page, me }, hook] = await Promise.all([start(), receiver()]);
  const types = [
    'number',
    'json',
    'boolean',
    'select',
    'buttons',
    'date',
    'url',
    'image',
    'video',
    'markdown',
  ];
  const options = (type: string) => (['select', 'buttons'].includes(type) ? ['one', 'two'] : undefined);
  const fields = [
    { name: 'account', type: 'number' },
    ...types.map((type) => ({ name: type, type, editable: true, options: options(type) })),
  ];
  const slug = await template(project, { fields });
  const payload =
    '{"markdown":"# A","account":9007199254740993,"number":1,"json":{"2":1.10,"1":[]},"boolean":true,"select":"one","buttons":"one","date":"2027-01-31"}';
  const { id } = await agent.ok(
    'POST',
    '/reviews',
    `{"template":"${slug}","callback_url":"${hook.url}","payload":${payload}}`,
  );
  await me.open(id);
  expect(await page.locator('.field-label').allInnerTexts()).toEqual(['account', ...types]);
  await see(field(page, 'account').getByText('9007199254740993', { exact: true }));
  expect(await input(page, 'json').inputValue()).toBe('{\n  "2": 1.10,\n  "1": []\n}');

  await input(page, 'number').fill('1,5');
  await button(page, 'Approve').click();
  await see(page.getByText('Write a number such as').and(page.locator(':focus ~ p')));
  await input(page, 'number').fill('9007199254740995');
  await input(page, 'json').fill('[18446744073709551617]');
  await field(page, 'boolean').getByLabel('No').check();
  await page.getByRole('combobox', { name: 'select' }).selectOption('two');
  await field(page, 'buttons').getByLabel('two').check();
  await input(page, 'date').fill('2027-02-01');
  await input(page, 'url').fill(' https://example.com/a ');
  await button(field(page, 'markdown'), 'Edit').click();
  await input(page, 'markdown').fill('# B');
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Approve with edits').click();
  expect((await hook.got()).text).toContain(
    '"approved_value":{"markdown":"# B","account":9007199254740993,"number":9007199254740995,"json":[18446744073709551617],"boolean":false,"select":"two","buttons":"two","date":"2027-02-01","url":"https://example.com/a"}',
  );
});

test('the queue is live, ordered and filtered, and a bulk decision has a result for each review', async () => {
  const { agent, reviewer, page, me } = await start();
  const listed = (titles: string[]) => eventually(async () => expect(await rowTitles(page)).toEqual(titles));
  const oldest = await agent.submit({ title: 'Oldest' });
  await agent.submit({ title: 'Mine', assignee: me.email });
  await me.visit('/');
  await listed(['Oldest', 'Mine']);
  const due = await agent.submit({ title: 'Due', timeout: { seconds: 3600 } });
  await agent.submit({ title: 'Critical', priority: 'critical' });
  await listed(['Critical', 'Due', 'Oldest', 'Mine']);

  await page.getByRole('radio', { name: 'Mine' }).check();
  await listed(['Mine']);
  await page.getByRole('radio', { name: 'Unassigned' }).check();
  await button(page, 'Filter').click();
  await page.getByRole('menuitemradio', { name: 'Normal' }).click();
  await page.reload();
  await listed(['Due', 'Oldest']);
  await page.getByRole('searchbox').fill('oldest');
  await listed(['Oldest']);
  await page.keyboard.press('Escape');
  await listed(['Due', 'Oldest']);

  await page.keyboard.type('j');
  await see(heading(page, 'Due'));
  await page.keyboard.type('x');
  await page.keyboard.type('X');
  await see(page.getByText('2 selected'));
  await page.keyboard.type('a');
  await reviewer.decide(due.id, 'rejected');
  await page.keyboard.press('Control+Enter');
  await see(page.getByRole('dialog').getByText('already been decided'));
  await see(page.getByText('1 of 2 decided'));
  expect(await accessibilityFaults(page)).toEqual([]);
  expect((await agent.review(oldest.id)).decision).toBe('approved');
  await button(page, 'Done').click();
  await page.getByRole('link', { name: 'History' }).click();
  await listed(['Due', 'Oldest']);
  expect(page.url()).toBe(`${base}/history`);
});

test('a bulk approval skips a review with unsent edits, and can be undone', async () => {
  const { project, agent, page, me } = await start();
  const slug = await template(project, { undo_seconds: 600 });
  const [edited, plain] = [await agent.submit({ template: slug }), await agent.submit({ template: slug })];
  await me.open(edited.id);
  await input(page, 'subject').fill('Not sent yet');
  await rows(page).first().getByRole('checkbox').click();
  await rows(page)
    .last()
    .getByRole('checkbox')
    .click({ modifiers: ['Shift'] });
  await button(page.getByRole('group', { name: 'Bulk decision' }), 'Approve').click();
  await button(page, 'Approve 2 reviews').click();
  await see(page.getByText('You have unsent edits'));
  await button(page, 'Undo').click();
  await see(page.getByText('Undone'));
  for (const { id } of [edited, plain])
    expect(await me.review(id)).toMatchObject({ status: 'pending', pending_decision: null });
});

test('a signer’s link works under the prefix, and their questions reach the timeline', async () => {
  const { agent, page, me } = await start();
  const { id } = await agent.submit();
  await page.goto((await me.ok('POST', `/reviews/${id}/token`, {})).link);
  await button(page, 'More answers').click();
  await page.getByRole('menuitem', { name: 'Ask questions' }).click();
  await input(page, 'Your questions').fill('Which order?');
  await button(page, 'Send').click();
  await see(heading(page, 'Your questions have been sent'));
  await me.open(id);
  await see(page.getByText('Which order?'));
});

test('a long queue loads as it is scrolled, and the first load is under 250 KB', async () => {
  const { agent, page, me } = await start();
  await Promise.all(Array.from({ length: 120 }, () => agent.submit()));
  await agent.submit({ title: 'The last', priority: 'low' });
  const headers = (await me.visit('/'))!.headers();
  expect(headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  await see(rows(page));
  const bytes = await page.evaluate(async () => {
    await document.fonts.ready;
    const loaded = ['navigation', 'resource'].flatMap((type) =>
      performance.getEntriesByType(type),
    ) as PerformanceResourceTiming[];
    return loaded.reduce((sum, { transferSize }) => sum + transferSize, 0);
  });
  expect(bytes).toBeGreaterThan(100_000);
  expect(bytes).toBeLessThan(250_000);
  await rows(page).first().hover();
  await eventually(async () => {
    await page.mouse.wheel(0, 3000);
    expect((await rowTitles(page)).at(-1)).toBe('The last');
  });
  expect(await rows(page).count()).toBeLessThan(40);
});

test('search finds words however their JSON was escaped, in one project, until they are erased', async () => {
  const [project, other] = await Promise.all([deployment.project(), deployment.project()]);
  const me = await person(project);
  const find = async (search: string, tray = 'todo') =>
    (await me.ok('GET', `/inbox/queue?${new URLSearchParams({ search, tray })}`)).items.map((row) => row.id);
  const body = String.raw`{"title":"Invoice","payload":{"secret_key":"Caf\u00e9 a\/b 100% \"x\" R\u0026D (a+b) \ud83d\ude00 Ünal \u0000"}}`;
  const [{ id }, foreign] = await Promise.all(
    [project, other].map(({ agent }) => agent.ok('POST', '/reviews', body)),
  );
  await project.agent.submit();
  for (const words of ['CAFÉ', 'a/b', '100%', '"x"', 'r&d', '(a+b)', '😀', 'ünal', ' café  invoice ', id])
    expect([words, await find(words)]).toEqual([words, [id]]);
  for (const words of ['secret_key', 'café refund', 'c.f', '[[', foreign.id])
    expect([words, await find(words)]).toEqual([words, []]);

  const tooMany = Array.from({ length: 31 }, (_, n) => n).join('+');
  expect((await me.call('GET', `/inbox/queue?search=${tooMany}`)).text).toContain('at most 30 words');

  await me.decide(id);
  expect(await find('café', 'history')).toEqual([id]);
  await project.admin.ok('POST', `/reviews/${id}/erase`);
  expect(await find('café', 'history')).toEqual([]);
  expect(await me.ok('GET', `/inbox/reviews/${id}`)).toMatchObject({ title: 'Erased review', payload: null });
  expect(await me.refusal('GET', `/inbox/reviews/${foreign.id}`)).toMatch(/^404/);
});

test('a cursor holds when its review is decided, and no key sees an answer that can be undone', async () => {
  const project = await deployment.project();
  const [me, slug] = await Promise.all([person(project), template(project, { undo_seconds: 600 })]);
  const ids: string[] = [];
  for (let n = 0; n < 3; n++) ids.push((await project.agent.submit({ template: slug, payload: EMAIL })).id);
  expect(await me.ok('GET', '/inbox/queue?limit=2')).toMatchObject({ total: 3, next_cursor: ids[1] });
  await me.decide(ids[1]);
  expect((await me.ok('GET', `/inbox/queue?cursor=${ids[1]}`)).items).toMatchObject([{ id: ids[2] }]);
  expect((await me.ok('GET', '/inbox/queue?tray=waiting')).items).toMatchObject([{ decision: 'approved' }]);
  for (const path of ['/inbox/queue', `/inbox/reviews/${ids[1]}`])
    expect(await project.admin.refusal('GET', path)).toBe('403 human_actor_required');
});

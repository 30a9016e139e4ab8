import { ensureProgram } from '@countersign/testing';
import { chromium } from 'playwright-core';
import { withHistory } from '../rig/history.js';
import { measure, percentiles, repeat } from '../rig/measure.js';
import { emails } from '../rig/payloads.js';
import { signIn } from '../rig/session.js';

const VISITS = 5;
const FRAMES = 600;
const PIXELS_A_FRAME = 60;

const QUERIES = {
  'first page': '',
  mine: 'who=mine',
  'by priority': 'priority=critical',
  'by template': 'template=rare',
  history: 'tray=history',
  'search, common word': 'search=order',
};

/** In the page: the time from navigation until the first row has been painted, and what was fetched by then. */
async function opening() {
  const { document, requestAnimationFrame } = globalThis;
  const frame = () => new Promise(requestAnimationFrame);
  while (!document.querySelector('.queue-row')) await frame();
  await frame();
  const ms = performance.now();
  await document.fonts.ready;
  const loaded = ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type));
  return { ms, kb: loaded.reduce((sum, { transferSize }) => sum + transferSize, 0) / 1000 };
}

/** In the page: the time of each frame while the list is scrolled, and how far it got. */
async function scrolling([frames, pixels]) {
  const { document, requestAnimationFrame } = globalThis;
  const list = document.querySelector('.queue .scroller');
  const times = [];
  for (let last = await new Promise(requestAnimationFrame); times.length < frames;) {
    list.scrollTop += pixels;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  const rows = list.querySelectorAll('li');
  return { times, rows_passed: Number(rows[0].ariaPosInSet), rows_in_page: rows.length };
}

/** The processor time that the page's main thread has used, which other load on the machine hardly changes. */
async function mainThreadClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value *
    1000;
}

/** `--stored` is the number of pending reviews. As many again have been decided. */
export async function inbox({ rig, report, seconds, stored: sizes = [100_000] }) {
  const system = await withHistory(rig, 2 * sizes.at(-1), emails(200));
  await system.sealed();
  const { url } = system.admin;
  const cookie = await signIn(system.admin, 'reviewer');
  report('stored', { pending: (await system.admin.get('reviews?status=pending&limit=1')).total });

  const read = async (query) => {
    const response = await fetch(`${url}/api/v1/inbox/queue?${query}`, { headers: { cookie } });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  for (const [name, query] of Object.entries(QUERIES))
    report(name, await measure(system, { run: () => read(query) }, seconds / 3));
  const began = performance.now();
  let requests = 0;
  for (let cursor = ''; cursor !== null; requests++)
    cursor = (await read(`search=zzzz${cursor && `&cursor=${cursor}`}`)).next_cursor;
  report('search, no match', { ms: performance.now() - began, requests });

  const browser = await chromium.launch({
    executablePath: await ensureProgram('chromium', 'chromium'),
    args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
  });
  const [name, value] = cookie.split('=');
  let page, busyMs;
  const visits = await repeat(VISITS, 1, async () => {
    await page?.context().close();
    page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.context().addCookies([{ name, value, url }]);
    busyMs = await mainThreadClock(page);
    await page.goto(url, { waitUntil: 'commit' });
    return { ...(await page.evaluate(opening)), cpu: await busyMs() };
  });
  report('open the queue, empty cache', {
    ...percentiles(visits.map(({ ms }) => ms)),
    page_cpu_ms: visits.at(-1).cpu,
    kb: visits[0].kb,
  });
  const { times, ...reached } = await page.evaluate(scrolling, [FRAMES, PIXELS_A_FRAME]);
  const page_cpu_ms = ((await busyMs()) - visits.at(-1).cpu) / FRAMES;
  report('one frame of scrolling', { ...percentiles(times), page_cpu_ms, ...reached });
  await browser.close();
}

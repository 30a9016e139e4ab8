import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { linkIn, mailbox } from '../people/mailbox.js';
import { monitored, newEmail, PASSWORD, person, template } from '../people/support.js';
import { deployed, EMAIL, eventually, receiver } from '../support/index.js';
import { alert, field, heading, input, reviewerOn, rows } from './reviewer.js';
import { accessibilityFaults, button, gone, inChromium, PHONE, see } from './support.js';

const mail = await mailbox();
const deployment = deployed('one process', { env: { SMTP_URL: mail.url } });
const newPage = inChromium();

async function start(role?: string, options?: object) {
  const [project, page] = await Promise.all([deployment.project(), newPage(options)]);
  return { ...project, project, page, me: await reviewerOn(page, project, role) };
}

test('the printed link signs the administrator in, and the empty inbox’s curl line works', async () => {
  const page = await newPage();
  await page.goto(/http\S+\/welcome#\S+/.exec(deployment.output)![0]);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await button(page, 'Create a key and fill it in').click();
  await see(page.getByText('The key is shown only now'));
  expect(await accessibilityFaults(page)).toEqual([]);

  await promisify(exec)(await page.locator('pre').innerText(), { env: { PATH: process.env.PATH } });
  await rows(page).getByText('Your refund', { exact: true }).click();
  await see(button(page, 'Approve'));

  const address = page.url();
  await page.context().clearCookies();
  await page.reload();
  await page.getByLabel('Email').fill('admin@localhost');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.waitForURL(address);
});

test('an edit survives a reload, reaches the webhook, and can be retried and resent', async () => {
  const [{ agent, page, me }, hook] = await Promise.all([start('admin'), receiver()]);
  const { id } = await agent.submit({
    callback_url: hook.url,
    payload: { ...EMAIL, body: 'It is\r\non its way.' },
  });
  await agent.submit({ title: 'The next one' });
  await me.open(id);
  await input(page, 'Body').fill('It is\non its way today.');
  await input(page, 'Comment').fill('Checked the order.');
  await page.reload();
  await see(field(page, 'Body').locator('ins', { hasText: 'today' }));
  await button(page, 'Comment').click();
  await see(page.getByRole('listitem').filter({ hasText: /commented.*Checked the order/ }));
  expect(await field(page, 'To').getByRole('textbox').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(page, 'Approve with edits').dblclick();
  const first = await hook.got('review.decided');
  expect(first.body.approved_value).toEqual({ ...EMAIL, body: 'It is\r\non its way today.' });
  await see(heading(page, 'The next one'));

  await me.open(id);
  await see(page.getByText('Approved with edits by you'));
  await button(page, /review\.decided/).click();
  await button(page, 'Retry').click();
  expect((await hook.got('review.decided', 2)).headers['webhook-id']).toBe(first.headers['webhook-id']);
  await button(page, 'Resend').click();
  await button(page.getByRole('dialog'), 'Resend').click();
  expect((await hook.got('review.decided', 3)).body.replay_of).toBe(first.headers['webhook-id']);
  await see(page.getByText('resent a delivery'));
  expect((await agent.ok('GET', '/reviews?status=pending')).total).toBe(1);
});

test('undo brings the edits back, and the agent hears only the second decision', async () => {
  const [{ project, agent, page, me }, hook] = await Promise.all([
    start(undefined, { colorScheme: 'dark' }),
    receiver(),
  ]);
  const slug = await template(project, { undo_seconds: 600, rejection_reasons: ['Tone', 'Facts'] });
  const { id } = await agent.submit({ template: slug, callback_url: hook.url });
  await me.open(id);
  await input(page, 'subject').fill('A mistake');
  await button(page, 'Approve with edits').click();
  await see(heading(page, 'Nothing to review'));
  await button(page, 'Undo').click();
  expect(await input(page, 'subject').inputValue()).toBe('A mistake');

  await button(page, 'Reject').click();
  await page.getByLabel('Tone').check();
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page.getByRole('dialog'), 'Reject').click();
  await see(heading(page, 'Nothing to review'));
  expect(hook.requests).toEqual([]);
  await deployment.advance(601);
  expect((await hook.got()).body).toMatchObject({ decision: 'rejected' });
  expect((await agent.review(id)).rejection_reasons).toEqual(['Tone']);
});

test('the page says at once when the agent resubmits, the policy changes or a colleague decides first', async () => {
  const { project, admin, agent, page, me } = await start();
  const [slug, colleague] = await Promise.all([template(project, {}), person(project)]);
  const { id, template_id } = await agent.submit({ template: slug });
  await me.open(id);
  await input(page, 'subject').fill('My subject');

  await colleague.ok('POST', `/reviews/${id}/retry`, { feedback: 'Give a date.' });
  await see(button(page, 'Withdraw the request'));
  await agent.ok('PUT', `/reviews/${id}`, {
    version: 1,
    payload: { ...EMAIL, body: 'It is due on Friday.' },
  });
  await see(alert(page, 'The agent sent a new version'));
  await see(page.getByRole('region', { name: 'What changed' }).locator('ins', { hasText: 'Friday' }));
  expect(await button(page, /Approve/).count()).toBe(0);
  await button(page, 'Read version 2').click();
  await see(button(page, 'Approve with edits'));

  await admin.ok('PUT', `/templates/${template_id}`, { approval_behavior: 'approve_only' });
  await see(alert(page, 'Your edits have been set aside'));
  await see(field(page, 'subject').getByText(EMAIL.subject));

  await colleague.decide(id, 'rejected');
  await see(alert(page, `Rejected by ${colleague.email}`).filter({ hasText: 'your edits were not sent' }));
});

test('an approval that loses the race, with the event stream down, is reported and changes nothing', async () => {
  const { agent, reviewer, page, me } = await start();
  const { id } = await agent.submit();
  await page.route('**/events/stream', (route) => route.abort());
  await me.open(id);
  await reviewer.decide(id, 'rejected');
  await button(page, 'Approve').click();
  await see(alert(page, 'They decided first'));
  expect((await agent.review(id)).decision).toBe('rejected');
});

test('a chain shows its steps and its quorum, and one person fills one seat', async () => {
  const { project, agent, page, me } = await start();
  const [lead, peer] = await Promise.all([person(project), person(project)]);
  const steps = [
    { id: 'lead', template: 'email-review', assignee: { kind: 'user', email: lead.email } },
    {
      id: 'peers',
      description: 'Check the amount.',
      template: 'email-review',
      assignee: { kind: 'role', role: 'reviewer' },
      quorum: { required: 2, seats: 2 },
    },
  ];
  const run = await agent.ok('POST', '/chain-runs', { initial_payload: EMAIL, definition: { steps } });
  await me.open(run.step_1_review_id);
  await see(page.getByText(`This review is assigned to ${lead.email}`));
  await lead.decide(run.step_1_review_id, 'approved', { edited_payload: { subject: 'From the lead' } });

  await page.getByRole('link', { name: 'peers' }).click();
  await see(page.getByText('Check the amount.'));
  await see(field(page, 'Subject').getByText('From the lead'));
  expect(await input(page, 'Subject').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Approve').click();
  await see(heading(page, 'Choose a review'));

  await rows(page).getByRole('link').click();
  await see(page.getByText('1 of 2 approvals'));
  await see(page.getByText('You have already voted'));
  await peer.decide(page.url().split('/').at(-1)!);
  await see(page.getByText('Complete: the agent may act'));
});

test('an outside signer on a phone enters a code, edits and approves, once', async () => {
  const { agent, page, me } = await start();
  const [{ id }, address] = [await agent.submit({ metadata: { note: 'internal only' } }), newEmail('signer')];
  await me.open(id);
  await button(page, 'Share').click();
  await page.getByLabel('Their email').fill(address);
  await page.getByLabel('Ask for a one-time code').check();
  await button(page, 'Create link').click();
  const link = linkIn(await mail.got(address));
  expect(await page.getByRole('dialog').locator('pre').innerText()).toBe(link);
  await page.keyboard.press('Escape');
  await see(button(page, 'Revoke the link'));

  const phone = await newPage(PHONE);
  await phone.goto(link);
  await button(phone, 'Email me a code').tap();
  await phone.getByLabel('Six-digit code').fill(/\b\d{6}\b/.exec((await mail.got(address, '', 2)).text!)![0]);
  await button(phone, 'Open the request').tap();
  await input(phone, 'Subject').fill('Signed');
  expect(await phone.locator('body').innerText()).not.toContain('internal only');
  expect(await accessibilityFaults(phone)).toEqual([]);
  await button(phone, 'Approve with edits').tap();
  await button(phone.getByRole('dialog'), 'Approve').tap();
  await see(heading(phone, 'You have approved this request'));
  expect(await agent.review(id)).toMatchObject({ authorized: true, edited_payload: { subject: 'Signed' } });
  await phone.reload();
  await see(heading(phone, 'This link is closed'));
});

test('on a phone: claim, veto, a custom action, a request for changes and a handover', async () => {
  const [{ project, agent, page, me }, hook] = await Promise.all([start(undefined, PHONE), receiver()]);
  const watched = await monitored(project, hook.url);
  const actions = [
    'approve',
    'request_changes',
    { id: 'legal', label: 'Send to legal', kind: 'side_effect' },
  ];
  const slug = await template(project, { actions });
  const asked = await agent.submit({ template: slug, callback_url: hook.url });
  const handed = await agent.submit();
  await me.visit('/');
  await rows(page).first().getByRole('link').tap();
  await see(page.getByText(/Unless someone vetoes it, this is confirmed in \d/));
  await button(page, 'Claim').tap();
  await see(button(page, 'Release'));
  expect(await accessibilityFaults(page)).toEqual([]);
  await button(page, 'Veto').tap();
  await button(page.getByRole('dialog'), 'Veto').tap();
  expect((await hook.got('review.vetoed')).body.review_id).toBe(watched.id);

  await page.waitForURL(`**/${asked.id}`);
  await see(button(page, 'Approve').and(page.locator('[aria-disabled=false]')));
  await button(page, 'More answers').tap();
  await page.getByRole('menuitem', { name: 'Send to legal' }).tap();
  await see(page.getByText('chose “Send to legal”'));
  await button(page, 'More answers').tap();
  await page.getByRole('menuitem', { name: 'Request changes' }).tap();
  await input(page, 'What should change?').fill('Shorter, please.');
  await button(page.getByRole('dialog'), 'Request changes').tap();
  expect((await hook.got('review.retried')).body.feedback).toBe('Shorter, please.');

  await page.waitForURL(`**/${handed.id}`);
  await button(page, 'Assign').tap();
  await page.getByRole('menuitemradio', { name: 'Any admin' }).tap();
  await gone(button(page, 'Approve'));
  await eventually(async () => expect((await agent.review(handed.id)).assignee).toBe('role:admin'));
});

test('thirty reviews are cleared from the keyboard alone', async () => {
  const { agent, page, me } = await start();
  const ids: string[] = [];
  for (let n = 0; n < 30; n++) ids.push((await agent.submit({ title: `Number ${n}` })).id);
  await me.visit('/');
  await see(rows(page));
  const { keyboard } = page;
  await keyboard.press('j');
  await see(heading(page, 'Number 0'));
  // Someone who starts typing with no field in focus must not approve.
  await keyboard.type('what');
  await page.waitForTimeout(1100);
  expect((await agent.review(ids[0])).status).toBe('pending');

  for (let n = 0; n < 30; n++) {
    await see(heading(page, `Number ${n}`));
    await see(button(page, 'Approve').and(page.locator('[aria-disabled=false]')));
    if (n % 10 === 3) {
      await keyboard.type('rNo');
      await keyboard.press('Control+Enter');
      continue;
    }
    if (n % 10 === 6) {
      await keyboard.press('e');
      await keyboard.press('Control+a');
      await keyboard.type('Hi');
      await keyboard.press('Escape');
    }
    await keyboard.press('a');
  }
  await see(heading(page, 'Nothing to review'));
  const reviews = await Promise.all(ids.map((id) => agent.review(id)));
  expect(
    reviews.map(({ decision, feedback, edited_payload }) => [decision, feedback, edited_payload]),
  ).toEqual(
    ids.map((_, n) =>
      n % 10 === 3 ? ['rejected', 'No', null] : ['approved', null, n % 10 === 6 ? { subject: 'Hi' } : null],
    ),
  );
});

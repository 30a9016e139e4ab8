import { monitored, person, template, untilFailed } from '../people/support.js';
import { Api, deployed, EMAIL, eventually, receiver } from '../support/index.js';
import { call, flow, withWorkflow } from '../workflows/support.js';
import {
  choose,
  confirm,
  download,
  field,
  figure,
  go,
  group,
  isAccessible,
  link,
  offeredPages,
  region,
  revealed,
  row,
} from './console-support.js';
import { button, gone, inChromium, PHONE, see } from './support.js';

const deployment = deployed('one process');
const newPage = inChromium();

/** Signs in as a new member of the project, and opens the page. */
async function open(project, path, { role = 'admin', ...options } = {}) {
  const [page, { cookie }] = await Promise.all([newPage(options), person(project, role)]);
  const [name, value] = cookie.split('=');
  await page.context().addCookies([{ name, value, url: deployment.url }]);
  await page.goto(deployment.url + path);
  return page;
}

test('keys and people are added, changed and removed', async () => {
  const project = await deployment.project();
  const page = await open(project, '/settings/keys');
  await button(page, 'New key').click();
  await field(page, 'Name').fill('<b>billing</b>');
  await page.getByLabel('stats:read').check();
  await isAccessible(page);
  await confirm(page, 'Create key');
  const issued = new Api(deployment.url, await revealed(page, 'API key'));
  expect((await issued.ok('GET', '/auth/key-info')).scopes).toContain('stats:read');
  await confirm(page, 'Done');
  await button(page, 'Revoke <b>billing</b>').click();
  await confirm(page, 'Revoke key');
  await see(row(page, '<b>billing</b>').getByText('Revoked'));
  await eventually(async () => expect((await issued.call('GET', '/reviews')).status).toBe(401));

  await go(page, 'People');
  await button(page, 'Invite someone').click();
  await field(page, 'Email').fill('ada@example.com');
  await page.keyboard.press('Enter');
  expect(await revealed(page, 'Link')).toContain('/welcome#');
  await confirm(page, 'Done');
  await choose(page, 'ada@example.com', 'Change role');
  await page.getByRole('radio', { name: 'Auditor' }).check();
  await confirm(page, 'Change role');
  await see(row(page, 'ada@example.com').getByText('Auditor'));
  await isAccessible(page);
  await choose(page, 'ada@example.com', 'Remove');
  await confirm(page, 'Remove');
  await gone(row(page, 'ada@example.com'));
  expect((await project.admin.ok('GET', '/settings/people')).total).toBe(1);
});

test('the project, its webhooks and its notifications are set up', async () => {
  const [project, hook] = await Promise.all([deployment.project(), receiver()]);
  const settings = () => project.admin.ok('GET', '/settings/project');
  const page = await open(project, '/settings', { colorScheme: 'dark' });
  await field(page, 'Reasons for rejecting').fill(' Wrong tone, again \n\nToo long\n');
  await button(region(page, 'Default policy'), 'Save').click();
  await button(page, 'Change').click();
  await field(page, 'Days to keep content').fill('90');
  await confirm(page, 'Set the period');
  await see(page.getByText('erased 90 days after'));
  await isAccessible(page);

  await go(page, 'Webhooks');
  await button(page, 'New subscription').click();
  await field(page, 'URL').fill(hook.url);
  await field(page, 'Description').fill('Warehouse');
  await confirm(page, 'Subscribe');
  await choose(page, 'Warehouse', 'Edit');
  await field(page, 'Description').clear();
  await confirm(page, 'Save');
  await choose(page, hook.url, 'Send a test event');
  await hook.got('webhook.test');
  await button(page, 'Rotate').click();
  await confirm(page, 'Rotate secret');
  await see(page.getByText('The previous secret also signs'));
  const { secret } = await project.admin.ok('GET', '/settings/hmac-secret');
  expect(secret).not.toBe(project.secret);
  expect(await page.content()).not.toContain(secret);
  await button(page, 'Show the secret').click();
  await see(page.getByText(secret));
  for (const [typed, refused] of [
    ['3,600', '3,600'],
    ['1h, 1,5h', '1,5h'],
    ['1h, 90', '90'],
  ]) {
    await field(page, 'Further retries').fill(typed);
    await page.keyboard.press('Enter');
    await see(page.getByText(`“${refused}” is not a length of time`));
  }
  await field(page, 'Further retries').fill(' 90 Mins,1.5h; 2 days, ');
  await page.keyboard.press('Enter');
  await gone(page.getByRole('alert'));
  await isAccessible(page);

  await go(page, 'Notifications');
  await button(page, 'Connect').click();
  await field(page, 'Incoming webhook URL').fill(hook.url);
  await confirm(page, 'Save');
  await see(group(page, 'Slack').getByText('On', { exact: true }));
  await see(group(page, 'Email').getByText('Off', { exact: true }));
  await isAccessible(page);
  expect(await settings()).toMatchObject({
    default_policy: { rejection_reasons: ['Wrong tone, again', 'Too long'] },
    retention_days: 90,
    extra_retry_seconds: [5400, 5400, 172_800],
    slack_configured: true,
  });
});

test('a new project is created and entered', async () => {
  const page = await open({ admin: deployment.operator }, '/settings');
  await button(page, 'New project').click();
  await field(page.getByRole('dialog'), 'Name').fill('Finance');
  await confirm(page, 'Create project');
  const admin = new Api(deployment.url, await revealed(page, 'API key'));
  expect((await admin.ok('GET', '/settings/project')).name).toBe('Finance');
  await confirm(page, 'Done');
  await button(row(page, 'Finance'), 'Switch').click();
  await see(row(page, 'Finance').getByText('Current'));
});

test('a template is made with a preview, and an edit changes only what was edited', async () => {
  const project = await deployment.project();
  const page = await open(project, '/settings/templates/new');
  await field(page, 'Name').fill('Refund');
  await field(page, 'Slug').fill('refund');
  await field(group(page, 'field 1'), 'Key').fill('customer');
  await button(page, 'Add field').click();
  await field(group(page, 'field 2'), 'Key').fill('amount');
  await field(group(page, 'field 2'), 'Type').selectOption('number');
  await field(group(page, 'field 2'), 'Editable').check();
  await button(page, 'Move field 2 up').click();
  await field(page, 'Deadline').fill('4h');
  const preview = region(page, 'Preview');
  expect(await preview.getByRole('textbox', { name: 'amount' }).inputValue()).toBe('1250');
  await field(page, 'Reviewers may').selectOption('approve_only');
  await gone(preview.getByRole('textbox'));
  await isAccessible(page);
  await button(page, 'Save').click();
  await see(row(page, 'Refund').getByText('4h deadline'));
  await isAccessible(page);
  expect(await project.admin.ok('GET', '/templates/refund')).toMatchObject({
    fields: [
      { name: 'amount', type: 'number', editable: true },
      { name: 'customer', editable: false },
    ],
    approval_behavior: 'approve_only',
    timeout_seconds: 14_400,
    allow_request_changes: true,
  });

  await link(page, 'Refund').click();
  await field(group(page, 'action 1'), 'Label').fill('Pay it');
  const asked = [];
  page.once('dialog', (dialog) => asked.push(dialog.message()) && dialog.dismiss());
  await link(page, 'People').click();
  expect(asked).toEqual(['Leave without saving your changes?']);
  await project.admin.ok('PUT', '/templates/refund', { undo_seconds: 30 });
  const chain =
    '{"metadata":{"n":9007199254740993},"steps":[{"id":"a","assignee":{"kind":"role","role":"admin"}}]}';
  await field(page, 'Approval chain').fill(chain.slice(0, -1));
  await button(page, 'Save').click();
  await see(page.getByText('The approval chain is not valid JSON'));
  await field(page, 'Approval chain').fill(chain);
  await button(page, 'Save').click();
  await see(row(page, 'Refund').getByText('Approval chain'));
  const edited = await project.admin.call('GET', '/templates/refund');
  expect(edited.text).toContain(chain);
  expect(edited.body).toMatchObject({
    undo_seconds: 30,
    allow_request_changes: true,
    actions: [{ label: 'Pay it' }, {}],
  });
});

test('a reviewer watches the stats change, and is offered only the pages that they may use', async () => {
  const project = await deployment.project();
  await project.agent.submit();
  const page = await open(project, '/audit', { role: 'reviewer' });
  await see(page.getByText('This page is not open to reviewers'));
  expect(await offeredPages(page)).toEqual(['Runs', 'Agents', 'Spot checks', 'Stats']);

  await go(page, 'Stats');
  expect(await figure(page, 'Approved')).toBe('–');
  for (const decision of ['approved', 'approved', 'approved', 'rejected'])
    await project.reviewer.decide((await project.agent.submit()).id, decision, { feedback: 'Read it.' });
  await see(row(region(page, 'By template'), 'email-review').getByText('75%'));
  await field(page, 'Reviews a day').last().focus();
  await see(page.getByRole('status').filter({ hasText: /: \d reviews/ }));
  await isAccessible(page);
});

test('an auditor filters the log, replays a review and downloads proof, on a phone', async () => {
  const project = await deployment.project();
  const { id } = await project.agent.submit({ template: await template(project, {}), payload: EMAIL });
  const decider = await project.key(['reviews:read', 'reviews:decide'], '=cmd');
  await decider.decide(id, 'approved', { edited_payload: { subject: 'Your money' } });
  const page = await open(project, '/audit', { role: 'auditor', ...PHONE });
  await field(page, 'Actor').fill('=cmd');
  await gone(button(page, 'review.created'));
  await page.waitForURL(/actor=/);
  await page.reload();
  await see(button(page, 'review.decided'));
  expect(await page.getByRole('row').count()).toBe(2);
  await isAccessible(page);

  await button(page, 'Export').click();
  const csv = (await download(page, 'Download: Spreadsheet')).trim().split('\r\n');
  expect(csv).toEqual([
    expect.stringContaining('position,'),
    expect.stringContaining('"review.decided","key:=cmd"'),
  ]);
  expect(await download(page, 'Download: Signed log')).not.toContain('Your money');
  expect(await download(page, 'Download: Signed log with content')).toContain('Your money');
  await page.keyboard.press('Escape');

  await button(page, 'review.decided').click();
  await link(page, 'Replay the review').click();
  await see(region(page, 'State').getByText('Approved'));
  await see(region(page, 'Content').getByText('Your money'));
  await isAccessible(page);
  await page.getByRole('slider').press('Home');
  await see(region(page, 'State').getByText('Pending'));
  await gone(region(page, 'Content').getByText('Your money'));
  expect(await download(page, 'Receipt')).toBe(
    (await project.admin.call('GET', `/reviews/${id}/receipt`)).text,
  );
  expect(await button(page, 'Erase content').count()).toBe(0);
  await button(page, 'Open navigation').click();
  expect(await offeredPages(page)).toEqual(['Runs', 'Agents', 'Spot checks', 'Stats', 'Audit']);

  const admin = await open(project, `/audit/reviews/${id}`);
  await button(admin, 'Erase content').click();
  await confirm(admin, 'Erase for ever');
  await see(admin.getByText('The content has been erased'));
  expect((await project.admin.review(id)).erased).toBe(true);
});

test('a run is followed live, and its outcome shows in calibration', async () => {
  const project = await withWorkflow(deployment, flow(call('minimum_reviews=2, minimum_confidence=0.7')));
  const run = await project.start();
  const page = await open(project, '/runs');
  await link(page, 'flow v1').click();
  await run.produce();
  await run.review('ada', 'yes');
  await see(row(page, 'ada').getByText('Too few reviews'));
  await run.review('ada', 'yes');
  await run.review('bo', 'yes');
  await see(row(page, 'Review 2').getByText('Answered before'));
  await see(row(page, 'Review 3').getByText('Resolved'));
  await see(page.getByText('Threshold 70%'));
  await isAccessible(page);

  await go(page, 'Spot checks');
  await field(page, 'Percent of resolved work to check').fill('100');
  await button(page, 'Save').click();
  await see(page.getByText('Settling to 100%'));
  const checked = await project.start();
  await checked.produce({ work_unit_name: 'draft-2' });
  await checked.review('ada', 'yes');
  await checked.review('bo', 'yes');
  await see(link(region(page, 'Waiting for a person'), 'draft-2'));
  await see(row(region(page, 'Resolved work'), 'draft-2').getByText('Being checked'));
  await button(row(page, 'draft-1'), 'Report outcome').click();
  await field(page, 'Did the work deserve a yes?').selectOption('no');
  await confirm(page, 'Report');
  await see(row(page, 'draft-1').getByText('Verdict was wrong'));
  await isAccessible(page);

  await go(page, 'Agents');
  await see(row(region(page, 'Calibration'), '0%').getByRole('cell', { name: '1', exact: true }));
  await see(page.getByText('Stated confidence', { exact: true }));
  await isAccessible(page);
  await link(page, 'ada').click();
  await button(page, 'Edit').click();
  await field(page, 'Competencies').fill('editorial\nlegal');
  await confirm(page, 'Save');
  await see(row(page, 'legal'));
  await isAccessible(page);

  const last = await project.start();
  await go(page, 'Runs');
  await link(row(page, last.id.slice(-8)), 'flow v1').click();
  await button(page, 'Cancel run').click();
  await confirm(page, 'Cancel the run');
  await last.until({ status: 'cancelled' });
});

// Last, because it moves the server's clock.
test('a veto that never arrived is shown, recovered and resent', async () => {
  const [project, hook] = await Promise.all([deployment.project(), receiver()]);
  hook.answerWith(503, {}, '<h1>Down</h1>');
  const { id } = await monitored(project, hook.url);
  await (await person(project)).ok('POST', `/reviews/${id}/veto`, {});
  await untilFailed(deployment, project.admin, `review_id=${id}`);
  const page = await open(project, '/health');
  await button(region(page, 'Veto alerts'), /review.vetoed/).click();
  await see(page.getByText('<h1>Down</h1>'));
  expect(await figure(page, 'Failed')).toBe('1');
  await see(row(region(page, 'Consumers'), 'Keeping up'));
  await isAccessible(page);

  hook.answerWith(200);
  await button(page, 'Retry failed').click();
  await confirm(page, 'Retry them');
  await gone(region(page, 'Veto alerts'));
  await button(page, /review.vetoed.*Delivered/).click();
  await button(page, 'Resend').click();
  await confirm(page, 'Resend');
  await page.locator('dt:text-is("Resent as") + dd a').click();
  await see(button(region(page, 'A resend of'), /review.vetoed/));
  await see(region(page, 'This delivery').getByText('Delivered'));
  expect(hook.requests.at(-1).body.replay_of).toBe(hook.requests[0].headers['webhook-id']);
});

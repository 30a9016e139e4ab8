import { Api, EMAIL, eventually, inBothModes, receiver } from '../support/index.js';
import { linkIn, mailbox } from './mailbox.js';
import { cookiesOf, CSRF, newEmail, person, template } from './support.js';

const mail = await mailbox();
const APPROVE = { decision: 'approved' };

inBothModes(
  { services: ['review-api', 'delivery-worker', 'chain-orchestrator'], env: { SMTP_URL: mail.url } },
  (deployment) => {
    const outsider = () => new Api(deployment.url);
    const apiOf = (url) => `/links/${url.split('/r/')[1]}`;

    /** A review, and a link to it from the administrator key. */
    async function shared(terms = {}, request = {}) {
      const project = await deployment.project();
      const { id } = await project.agent.submit(request);
      const issued = await project.admin.ok('POST', `/reviews/${id}/token`, terms);
      return { ...project, id, issued, link: apiOf(issued.url) };
    }

    async function codeFor(link, email, nth = 1) {
      await outsider().ok('POST', `${link}/code`);
      return /code is (\d{6})/.exec((await mail.got(email, 'Your code', nth)).text)[1];
    }

    async function signerStep(assignee = {}, request = {}, settings = {}) {
      const project = await deployment.project();
      const email = newEmail('signer');
      const slug = await template(project, settings);
      const steps = [
        { id: 'sign', template: slug, assignee: { kind: 'external_token', email, ...assignee } },
      ];
      const run = await project.admin.ok('POST', '/chain-runs', {
        definition: { steps },
        initial_payload: EMAIL,
        ...request,
      });
      return {
        ...project,
        email,
        id: run.step_1_review_id,
        link: async () => apiOf(linkIn(await mail.got(email))),
      };
    }

    test('a mail scanner that opens the link decides nothing; the signer then edits and approves, once', async () => {
      const hook = await receiver();
      const { agent, id, issued, link } = await shared({}, { callback_url: hook.url });
      expect(issued).toMatchObject({ object: 'review_token', review_id: id, url: `/r/${issued.token}` });
      expect(Date.parse(issued.expires_at) - Date.parse(issued.created_at)).toBe(48 * 3600_000);
      const waiting = await agent.review(id);
      for (const path of [`~${issued.url}`, link, `${link}/decide?decision=approved`, `${link}/decline`])
        for (const method of ['HEAD', 'GET', 'GET']) await outsider().call(method, path);
      expect(await agent.review(id)).toEqual({ ...waiting, status: 'awaiting_external' });

      const edit = (edited_payload) => ({ ...APPROVE, edited_payload, version: 1 });
      expect(await outsider().refusal('POST', `${link}/decide`, edit({ to: 'x@example.com' }))).toBe(
        '400 field_not_editable',
      );
      expect(await outsider().ok('POST', `${link}/decide`, edit({ subject: 'Signed' }))).toEqual({
        object: 'link',
        status: 'used',
        decision: 'approved',
      });
      expect((await hook.got('review.decided')).body).toMatchObject({
        approved_value: { ...EMAIL, subject: 'Signed' },
        reviewer: 'link from key:Administrator',
      });
      expect(await outsider().refusal('POST', `${link}/decide`, { decision: 'rejected' })).toBe(
        '410 link_closed',
      );
      expect(await outsider().refusal('GET', link)).toBe('410 link_closed');
    });

    test('a link shows what there is to decide, and opens nothing else', async () => {
      const hook = await receiver();
      const request = { title: 'Refund', metadata: { account: 'internal-42' }, callback_url: hook.url };
      const { id, issued, link } = await shared({}, request);
      const { body, text } = await outsider().call('GET', link);
      expect(body.review).toMatchObject({ title: 'Refund', payload: EMAIL, current_version: 1 });
      expect(body.review.available_actions.map((action) => action.id)).toEqual(['approve', 'reject']);
      for (const hidden of ['internal-42', hook.url, id, 'Administrator']) expect(text).not.toContain(hidden);
      expect(await new Api(deployment.url, issued.token).refusal('GET', `/reviews/${id}`)).toBe(
        '401 invalid_api_key',
      );
      expect(await outsider().refusal('GET', link.slice(0, -1))).toBe('404 link_not_found');
      expect(
        await outsider().refusal('POST', `${link}/decide`, { action_id: 'request_changes', feedback: 'No' }),
      ).toBe('400 action.unknown_action');
    });

    test('a link is issued only by someone who could decide, on a template that allows it', async () => {
      const project = await deployment.project();
      const { admin, agent } = project;
      const issue = async (by, review, terms?) =>
        by.refusal('POST', `/reviews/${(await review).id}/token`, terms);
      expect(await issue(agent, agent.submit())).toBe('403 insufficient_scope');
      expect(await issue(admin, admin.submit())).toBe('403 self_review');
      expect(await issue(admin, agent.submit({ assignee: newEmail() }))).toBe('403 not_assignee');
      const closed = await template(project, { enable_review_links: false });
      expect(await issue(admin, agent.submit({ template: closed }))).toBe('403 review_links_disabled');
      const author = await person(project, 'admin');
      expect(await issue(admin, author.submit(), { recipient_email: author.email.toUpperCase() })).toBe(
        '403 self_review',
      );
      expect(await issue(admin, agent.submit(), { require_code: true })).toBe('422 validation_failed');
    });

    test('a link ends when it is replaced, revoked or out of time', async () => {
      const { admin, agent, id, link } = await shared();
      const issue = () => admin.ok('POST', `/reviews/${id}/token`, { expiryHours: 1 });
      const revoked = await issue();
      await admin.ok('DELETE', `/reviews/${id}/tokens/${revoked.id}`);
      expect((await agent.review(id)).status).toBe('pending');
      const lapsed = await issue();
      await deployment.advance(3600);
      for (const path of [link, apiOf(revoked.url), apiOf(lapsed.url)])
        expect(await outsider().refusal('POST', `${path}/decide`, APPROVE)).toBe('410 link_closed');
      await eventually(async () => expect((await agent.review(id)).status).toBe('pending'));
      const listed = await admin.call('GET', `/reviews/${id}/tokens`);
      expect(listed.body.items.map(({ status }) => status)).toEqual(['expired', 'revoked', 'revoked']);
      expect(listed.text).not.toContain(lapsed.token);
    });

    test('a link ends when its issuer loses the review, or leaves', async () => {
      const project = await deployment.project();
      const issuer = await person(project);
      const [moved, kept] = [await project.agent.submit(), await project.agent.submit()];
      const [first, second] = await Promise.all(
        [moved, kept].map(async ({ id }) => apiOf((await issuer.ok('POST', `/reviews/${id}/token`)).url)),
      );
      await project.admin.ok('POST', `/reviews/${moved.id}/reassign`, { assignee: 'role:admin' });
      expect(await outsider().refusal('POST', `${first}/decide`, APPROVE)).toBe('410 link_closed');
      await eventually(async () => expect((await project.agent.review(moved.id)).status).toBe('pending'));

      await issuer.ok('POST', '/auth/sign-out');
      await outsider().ok('GET', second);
      await project.admin.ok('DELETE', `/settings/people/${issuer.id}`);
      expect(await outsider().refusal('POST', `${second}/decide`, APPROVE)).toBe('410 link_closed');
    });

    test.each([
      ['decline', { reason: 'Not mine' }, 'review.sent_back', { decline_reason: 'Not mine' }],
      ['questions', { text: 'Which order?' }, 'review.questions_raised', { question_text: 'Which order?' }],
    ])('/%s hands the review back', async (route, input, type, said) => {
      const hook = await receiver();
      const request = { callback_url: hook.url, callback_events: [type] };
      const { agent, id, link } = await shared({ recipient_label: 'Counsel' }, request);
      await outsider().ok('POST', `${link}/${route}`, input);
      expect((await hook.got(type)).body).toMatchObject({
        review_id: id,
        recipient_label: 'Counsel',
        ...said,
      });
      expect((await agent.review(id)).status).toBe('pending');
      expect(await outsider().refusal('GET', link)).toBe('410 link_closed');
    });

    test('a protected link shows nothing until the emailed code is entered, and only to that browser', async () => {
      const email = newEmail('signer');
      const { admin, agent, id, issued, link } = await shared({ recipient_email: email, require_code: true });
      expect(linkIn(await mail.got(email, 'asks for your decision'))).toBe(issued.link);
      const locked = { status: 'code_required', email_hint: 's…@example.com', review: null };
      expect(await outsider().ok('GET', link)).toMatchObject(locked);

      const code = await codeFor(link, email);
      expect(await outsider().refusal('POST', `${link}/code`)).toBe('429 code_just_sent');
      const verified = await outsider().call('POST', `${link}/verify`, {
        code: `${code.slice(0, 3)} ${code.slice(3)} `,
      });
      expect(verified.body.review.payload).toEqual(EMAIL);
      expect(await outsider().refusal('POST', `${link}/verify`, { code })).toBe('400 code_expired');
      expect(await outsider().ok('GET', link)).toMatchObject(locked);
      for (const route of ['decide', 'decline'])
        expect(await outsider().refusal('POST', `${link}/${route}`, APPROVE)).toBe('403 code_required');

      const browser = new Api(deployment.url, undefined, { ...CSRF, cookie: cookiesOf(verified) });
      await browser.ok('POST', `${link}/decide`, { action_id: 'approve' });
      expect(await agent.review(id)).toMatchObject({ authorized: true, decided_by: email });
      const log = (await admin.call('GET', '/audit/export?content=true')).text + deployment.output;
      expect(log).toContain('link.verified');
      for (const secret of [issued.token, `code is ${code}`]) expect(log).not.toContain(secret);
    });

    test('five wrong codes lock the link, even when sent at once, and a code lasts ten minutes', async () => {
      const email = newEmail('signer');
      const { link } = await shared({ recipient_email: email, require_code: true });
      const verify = (code) => outsider().refusal('POST', `${link}/verify`, { code });
      const code = await codeFor(link, email);
      const typos = await Promise.all(
        Array.from({ length: 8 }, () => verify(code === '000000' ? '111111' : '000000')),
      );
      expect(typos.sort()).toEqual([...Array(4).fill('400 wrong_code'), ...Array(4).fill('429 link_locked')]);
      expect(await verify(code)).toBe('429 link_locked');
      expect(await outsider().refusal('POST', `${link}/code`)).toBe('429 link_locked');

      await deployment.advance(15 * 60);
      expect(await verify(code)).toBe('400 code_expired');
      const late = await codeFor(link, email, 2);
      await deployment.advance(10 * 60);
      expect(await verify(late)).toBe('400 code_expired');
      await outsider().ok('POST', `${link}/verify`, { code: await codeFor(link, email, 3) });
    });

    test('a chain step’s link goes to the signer alone, and their approval completes the run', async () => {
      const hook = await receiver();
      const step = await signerStep({}, { callback_url: hook.url, callback_events: ['*'] });
      const link = await step.link();
      expect(await step.reviewer.refusal('POST', `/reviews/${step.id}/decide`, APPROVE)).toBe(
        '403 chain_step_not_authorized',
      );
      const sharer = await step.key(['reviews:share']);
      expect(await sharer.refusal('POST', `/reviews/${step.id}/token`)).toBe('403 chain_step_not_authorized');
      expect(await outsider().refusal('POST', `${link}/questions`, { text: 'Why?' })).toBe(
        '409 questions_not_allowed',
      );

      await outsider().ok('POST', `${link}/decide`, APPROVE);
      expect((await hook.got('chain.completed')).body.decided_by).toBe(step.email);
      expect(hook.requests.map(({ text }) => text).join()).not.toContain(link.slice('/links/'.length));
      expect(mail.to(step.email)).toHaveLength(1);
    });

    test('a signer’s step never hangs its run: declined, revoked, lapsed or not allowed', async () => {
      const declined = await signerStep();
      await outsider().ok('POST', `${await declined.link()}/decline`, { reason: 'Not my account' });
      const revoked = await signerStep();
      await revoked.link();
      const [issued] = (await revoked.admin.ok('GET', `/reviews/${revoked.id}/tokens`)).items;
      await revoked.admin.ok('DELETE', `/reviews/${revoked.id}/tokens/${issued.id}`);
      const forbidden = await signerStep({}, {}, { enable_review_links: false });
      const lapsed = await signerStep({ expires_in_seconds: 3600 });
      await lapsed.link();
      const ends = await Promise.all([declined, revoked, forbidden].map(({ admin, id }) => admin.wait(id)));
      await deployment.advance(3600);

      const rejected = { chain_status: 'rejected', authorized: false };
      expect([...ends, await lapsed.admin.wait(lapsed.id)]).toMatchObject([
        { ...rejected, decided_by: declined.email, feedback: 'Not my account' },
        { ...rejected, feedback: expect.stringContaining('was revoked') },
        { ...rejected, feedback: expect.stringContaining('enable_review_links') },
        { ...rejected, status: 'expired' },
      ]);
    });
  },
);

import { EMAIL, eventually, inBothModes, openStream, receiver } from '../support/index.js';
import { linkIn, mailbox } from './mailbox.js';
import { accept, monitored, newEmail, person, template, untilFailed, visitor } from './support.js';

const mail = await mailbox();

inBothModes(
  { services: ['review-api', 'delivery-worker', 'delivery-worker'], env: { SMTP_URL: mail.url } },
  (deployment) => {
    async function slackOf({ admin }, settings = {}) {
      const slack = await receiver();
      await admin.ok('PUT', '/settings/project', { slack_webhook_url: slack.url, ...settings });
      return slack;
    }

    test('an invitation arrives by email, after a mail server’s temporary refusal', async () => {
      const { admin } = await deployment.project();
      const email = newEmail();
      mail.refusals.set(email, [451]);
      const invited = await admin.ok('POST', '/settings/people', { email });
      expect(invited.emailed).toBe(true);
      const link = linkIn(await mail.got(email, 'Join'));
      expect(link).toBe(invited.link);
      const token = new URL(link).hash.slice(1);
      expect(await visitor(deployment.url).ok('POST', '/auth/welcome', { token })).toMatchObject({ email });
      expect((await accept(deployment.url, link)).email).toBe(email);
      await eventually(async () =>
        expect(await admin.deliveries('event_type=person.link_issued')).toMatchObject([
          { status: 'delivered', attempts: 2 },
        ]),
      );
    });

    test('assignment and escalation reach the right people, with a link and no content', async () => {
      const project = await deployment.project();
      const slack = await slackOf(project);
      const [first, second, admin] = [
        await person(project),
        await person(project),
        await person(project, 'admin'),
      ];
      await person(project, 'auditor');
      const { id } = await project.agent.submit({
        title: 'A private title',
        assignee: first.email.toUpperCase(),
        assignment_ladder: [{ actor: 'role:admin', trigger_after_seconds: 3600 }],
      });
      const assigned = await mail.got(first.email, 'Review assigned');
      expect(linkIn(assigned)).toBe(`${deployment.url}/reviews/${id}`);

      await first.ok('POST', `/reviews/${id}/reassign`, { assignee: 'role:reviewer' });
      await mail.got(second.email, 'Review assigned');
      await deployment.advance(3600);
      await mail.got(admin.email, 'Review escalated');
      await slack.got(undefined, 3);

      const channels = (await project.admin.deliveries(`review_id=${id}`)).map(({ channel }) => channel);
      expect(channels.sort()).toEqual([...Array(3).fill('email'), ...Array(3).fill('slack')]);
      const told = [
        assigned.text,
        assigned.html,
        assigned.subject,
        ...slack.requests.map(({ text }) => text),
      ].join();
      for (const content of ['A private title', ...Object.values(EMAIL)]) expect(told).not.toContain(content);
    });

    test('nobody is told of a review that needs nobody, and strangers get no mail', async () => {
      const project = await deployment.project();
      const { email } = await person(project);
      await project.agent.submit();
      await project.agent.submit({ assignee: newEmail('stranger') });
      await project.agent.submit({
        assignee: email,
        template: await template(project, { auto_approve: true }),
      });
      const { id } = await project.agent.submit({ assignee: email });
      await mail.got(email, 'Review assigned');
      expect(await project.admin.deliveries('event_type=notification.assigned')).toMatchObject([
        { review_id: id },
      ]);
    });

    test('users’ text stays text in headers, HTML and Slack', async () => {
      const project = await deployment.project();
      const name = 'R&D <b>"Zürich"</b> <!channel> *now*';
      const slack = await slackOf(project, { name });
      const { email } = await person(project);
      const { id } = await project.agent.submit({ assignee: email });
      const { subject, html, text, recipients } = await mail.got(email, 'Review assigned');
      expect([subject, recipients]).toEqual([`[${name}] Review assigned: email-review`, [email]]);
      expect(text).toContain(name);
      expect(html).toContain('R&amp;D &lt;b&gt;&quot;Zürich&quot;&lt;/b&gt;');

      const posted = await slack.got();
      expect(posted.text).not.toContain('<!channel>');
      expect(posted.body.blocks.map((block) => block.text)).toMatchObject([
        { type: 'plain_text', text: expect.stringContaining('&lt;!channel&gt; *now*') },
        { type: 'mrkdwn', text: `<${deployment.url}/reviews/${id}|Open the review>` },
      ]);
    });

    test('many failed deliveries make one notice an hour, and a failed notice makes none', async () => {
      const project = await deployment.project();
      const { admin, agent, reviewer } = project;
      const { email } = await person(project, 'admin');
      const [slack, broken] = [await slackOf(project), await receiver()];
      slack.answerWith(500);
      broken.answerWith(500);
      const fail = async () => reviewer.decide((await agent.submit({ callback_url: broken.url })).id);
      await Promise.all(Array.from({ length: 60 }, fail));
      await untilFailed(deployment, admin, 'event_type=review.decided', 60);
      expect((await mail.got(email, 'A delivery failed')).text).toContain('review.decided');
      await untilFailed(deployment, admin, 'event_type=notification.delivery_failed');
      expect(await admin.deliveries('event_type=notification.delivery_failed')).toHaveLength(2);

      // Retried after the quiet hour, the Slack notice fails again.
      await deployment.advance(3600);
      const [notice] = await admin.deliveries('event_type=notification.delivery_failed&status=failed');
      await admin.ok('POST', `/webhooks/deliveries/${notice.id}/retry`);
      await untilFailed(deployment, admin, 'event_type=notification.delivery_failed');
      await fail();
      await untilFailed(deployment, admin, 'event_type=review.decided', 61);
      expect((await mail.got(email, 'A delivery failed', 2)).text).toContain('review.decided');
      expect(await admin.deliveries('event_type=notification.delivery_failed')).toHaveLength(4);
    });

    test('a veto that cannot be delivered reaches subscriptions, the stream, health and administrators', async () => {
      const project = await deployment.project();
      const { admin, agent } = project;
      const vetoer = await person(project, 'admin');
      const [broken, alerts] = [await receiver(), await receiver()];
      broken.answerWith(500);
      await admin.ok('POST', '/webhooks/subscriptions', {
        url: alerts.url,
        events: ['review.veto_delivery_failed'],
      });
      const stream = await openStream(agent);
      const { id } = await monitored(project, broken.url);
      await vetoer.ok('POST', `/reviews/${id}/veto`);
      await untilFailed(deployment, admin, 'event_type=review.vetoed');

      const { veto_alerts } = await admin.ok('GET', '/webhooks/health');
      expect(veto_alerts).toMatchObject([{ review_id: id, attempts: 5 }]);
      const alert = { review_id: id, delivery_id: veto_alerts[0].id };
      expect((await alerts.got('review.veto_delivery_failed')).body).toMatchObject(alert);
      expect(await stream.got('review.veto_delivery_failed')).toMatchObject(alert);
      expect(linkIn(await mail.got(vetoer.email, 'A veto did not reach'))).toContain(id);
      stream.close();
    });
  },
);

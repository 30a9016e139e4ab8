import { linkIn } from '../people/mailbox.js';
import { cookiesOf, CSRF, newEmail, person } from '../people/support.js';
import { Api, eventually } from '../support/index.js';
import { submit } from './scenarios.js';
import type { Scenarios } from './workload.js';

const linkPath = (url) => `/links/${url.split('/r/')[1]}`;

export const PEOPLE_SCENARIOS: Scenarios = {
  async 'join, work and leave'(world) {
    const { admin } = world;
    const member = await person(world);
    await member.decide((await submit(world)).id);
    await member.ok('POST', '/auth/sign-out');
    await admin.ok('POST', `/settings/people/${member.id}/link`);
    await admin.ok('PUT', `/settings/people/${member.id}`, { role: 'auditor' });
    await admin.ok('DELETE', `/settings/people/${member.id}`);
  },

  async 'sign from outside, with a code'(world) {
    const { admin, mail, pick } = world;
    const [email, outsider] = [newEmail('signer'), new Api(admin.url)];
    await admin.ok('POST', `/reviews/${(await submit(world)).id}/token`, {
      recipient_email: email,
      require_code: true,
    });
    const link = linkPath(linkIn(await mail.got(email, 'asks for your decision')));
    await outsider.ok('POST', `${link}/code`);
    const code = /code is (\d{6})/.exec((await mail.got(email, 'Your code')).text)[1];
    await outsider.call('POST', `${link}/verify`, { code: code === '000000' ? '111111' : '000000' });
    const cookie = cookiesOf(await outsider.call('POST', `${link}/verify`, { code }));
    await new Api(admin.url, undefined, { ...CSRF, cookie }).ok('POST', `${link}/decide`, {
      decision: pick(['approved', 'rejected']),
    });
  },

  async 'revoke one link and hand back another'(world) {
    const { admin, pick } = world;
    const path = `/reviews/${(await submit(world)).id}`;
    await admin.ok('DELETE', `${path}/tokens/${(await admin.ok('POST', `${path}/token`)).id}`);
    const { url } = await admin.ok('POST', `${path}/token`, { recipient_label: 'Counsel' });
    const [route, body] = pick([
      ['decline', { reason: 'Not mine' }],
      ['questions', { text: 'Which order?' }],
    ]);
    await new Api(admin.url).ok('POST', `${linkPath(url)}/${route}`, body);
  },

  async 'write, attach and lose notes'(world) {
    const { admin, agent, reviewers, pick } = world;
    const { id } = await submit(world);
    const target = { target_kind: 'review', target_id: id };
    const note = await agent.ok('POST', '/notes', { body: 'Draft', tags: pick([[], ['tone', '2027']]) });
    const path = `/notes/${note.id}`;
    await agent.ok('PATCH', path, { updated_at: note.updated_at, body: 'Zoë "\u0000"' });
    await agent.ok(
      'DELETE',
      `${path}/attachments/${(await agent.ok('POST', `${path}/attachments`, target)).id}`,
    );
    const comment = await agent.ok('POST', '/notes', { body: 'A comment', attachments: [target] });
    await reviewers[0].decide(id);
    await admin.ok('POST', `/reviews/${id}/erase`);
    await eventually(async () =>
      expect(await agent.refusal('GET', `/notes/${comment.id}`)).toBe('404 note_not_found'),
    );
  },
};

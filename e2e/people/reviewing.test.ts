import { eventually, inBothModes, openStream, receiver } from '../support/index.js';
import { monitored, person, template } from './support.js';

const APPROVE = { decision: 'approved' };
const on = (id, target_kind = 'review') => ({ target_kind, target_id: id });

inBothModes({}, (deployment) => {
  async function team() {
    const project = await deployment.project();
    return { ...project, first: await person(project), second: await person(project) };
  }

  describe('monitoring', () => {
    test('only a person vetoes or confirms, and the agent hears which', async () => {
      const project = await deployment.project();
      const [watcher, hook] = [await person(project), await receiver()];
      const [vetoed, confirmed] = [await monitored(project, hook.url), await monitored(project, hook.url)];
      expect(vetoed.status).toBe('monitoring');
      const at = (verb) => `/reviews/${vetoed.id}/${verb}`;
      expect(await project.reviewer.refusal('POST', at('veto'))).toBe('403 human_actor_required');
      for (const verb of ['decide', 'token'])
        expect(await watcher.refusal('POST', at(verb), APPROVE)).toBe(
          '409 monitoring_requires_veto_or_confirm',
        );

      expect(await watcher.ok('POST', at('veto'), { note: 'Wrong customer' })).toMatchObject({
        status: 'decided',
        decision: 'vetoed',
        authorized: false,
      });
      expect((await hook.got('review.vetoed')).body).toMatchObject({
        review_id: vetoed.id,
        vetoed_by: watcher.email,
        note: 'Wrong customer',
      });
      expect(await watcher.refusal('POST', at('confirm'))).toBe('409 review_already_decided');

      await watcher.ok('POST', `/reviews/${confirmed.id}/confirm`);
      expect((await hook.got('review.confirmed')).body).toMatchObject({
        decided_by: watcher.email,
        lapsed: false,
      });
      expect(hook.types).toEqual(['review.vetoed', 'review.confirmed']);
    });

    test('silence confirms in the system’s name, and a late veto is refused', async () => {
      const project = await deployment.project();
      const [watcher, hook] = [await person(project), await receiver()];
      const { id } = await monitored(project, hook.url);
      await deployment.advance(3600);
      expect((await watcher.call('POST', `/reviews/${id}/veto`)).status).toBe(409);
      expect((await hook.got('review.confirmed')).body).toMatchObject({
        decided_by: 'system:timeout',
        lapsed: true,
      });
      expect(await project.agent.review(id)).toMatchObject({
        decision: 'confirmed',
        decided_by: 'system:timeout',
      });
    });
  });

  describe('assignment', () => {
    test('of two claims one wins, and holds until its owner or an administrator releases it', async () => {
      const { admin, agent, first, second } = await team();
      const at = (
        (id) => (verb) =>
          `/reviews/${id}/${verb}`
      )((await agent.submit()).id);
      const claims = await Promise.all([first, second].map((who) => who.call('POST', at('claim'))));
      expect(claims.map(({ status }) => status).sort()).toEqual([200, 409]);
      const [winner, loser] = claims[0].status === 200 ? [first, second] : [second, first];
      expect(await loser.refusal('POST', at('decide'), APPROVE)).toBe('409 review_claimed');
      expect(await loser.refusal('POST', at('release'))).toBe('403 not_claimant');

      await winner.ok('POST', at('release'));
      expect((await loser.ok('POST', at('claim'))).claimed_by).toBe(loser.email);
      await admin.ok('POST', at('release'));
      expect((await winner.ok('POST', at('decide'), APPROVE)).decided_by).toBe(winner.email);
    });

    test('only the assignee decides or hands a review on', async () => {
      const { agent, first, second } = await team();
      const { id } = await agent.submit({ assignee: first.email });
      for (const verb of ['decide', 'claim', 'reassign'])
        expect(await second.refusal('POST', `/reviews/${id}/${verb}`, APPROVE)).toBe('403 not_assignee');
      await first.ok('POST', `/reviews/${id}/reassign`, { assignee: second.id });
      expect(await first.refusal('POST', `/reviews/${id}/decide`, APPROVE)).toBe('403 not_assignee');
      expect((await second.decide(id)).decided_by).toBe(second.email);
    });

    test('the ladder escalates rung by rung, and takes a claim with it', async () => {
      const { admin, agent, first, second } = await team();
      const hook = await receiver();
      const rungs = [first.email, second.email, 'role:admin'];
      const { id, assignee } = await agent.submit({
        assignment_ladder: rungs.map((actor, index) => ({ actor, trigger_after_seconds: index * 3600 })),
        callback_url: hook.url,
        callback_events: ['assignment.escalated'],
      });
      expect(assignee).toBe(first.email);
      await first.ok('POST', `/reviews/${id}/claim`);
      for (const index of [1, 2]) {
        await deployment.advance(3600);
        expect((await hook.got('assignment.escalated', index)).body).toMatchObject({
          previous_assignee: rungs[index - 1],
          new_assignee: rungs[index],
          ladder_index: index,
        });
      }
      expect(await second.refusal('POST', `/reviews/${id}/decide`, APPROVE)).toBe('403 not_assignee');
      expect((await admin.decide(id)).authorized).toBe(true);
    });
  });

  describe('notes', () => {
    const bodies = async (api, query = '') =>
      (await api.ok('GET', `/notes?${query}`)).items.map(({ body }) => body);

    test('a comment comes back exactly, and the inbox hears of it', async () => {
      const project = await deployment.project();
      const author = await person(project);
      const { id } = await project.agent.submit();
      const stream = await openStream(author);
      const body = '<b>Looks</b> \u0000 off \ud800';
      const note = await author.ok('POST', '/notes', { body, attachments: [on(id), on(id)] });
      expect(note).toMatchObject({
        project_id: project.id,
        author_id: author.id,
        author_display_fallback: author.email,
        body,
        is_shared: true,
        attachments: [{ ...on(id), attached_by: author.id }],
      });
      expect((await stream.got('note.written')).note_id).toBe(note.id);
      const listed = await project.agent.ok(
        'GET',
        `/notes?project_id=${project.id}&attached_to_kind=review&attached_to_id=${id}`,
      );
      expect(listed).toMatchObject({ items: [note], total: 1, has_more: false });
      stream.close();
    });

    test('notes are filtered, paged, attached and detached', async () => {
      const { admin, agent } = await deployment.project();
      const { template_id } = await agent.submit();
      const write = (by, body, tags) => by.ok('POST', '/notes', { body, tags, is_shared: true });
      const [one] = [await write(agent, 'one', ['tone', '2027']), await write(agent, 'two', ['tone'])];
      const three = await write(admin, 'three', []);
      const attached = await agent.ok('POST', `/notes/${one.id}/attachments`, on(template_id, 'template'));

      expect(await agent.ok('GET', '/notes/tags')).toEqual({ items: ['2027', 'tone'] });
      const queries = {
        'tags=tone': ['two', 'one'],
        'tags=tone,2027': ['one'],
        [`author_id=${three.author_id}`]: ['three'],
        'attached_to_kind=template': ['one'],
        'attached_to_kind=review': [],
        'has_attachments=false': ['three', 'two'],
        [`limit=1&cursor=${three.id}`]: ['two'],
      };
      for (const [query, expected] of Object.entries(queries))
        expect([query, await bodies(agent, query)]).toEqual([query, expected]);
      expect((await agent.call('DELETE', `/notes/${one.id}/attachments/${attached.id}`)).status).toBe(204);
      expect(await bodies(agent, 'has_attachments=true')).toEqual([]);
    });

    test('only its author edits a note, from the version that they read', async () => {
      const { admin, agent, key } = await deployment.project();
      const { id, updated_at } = await agent.ok('POST', '/notes', { body: 'draft' });
      const edit = (by, body) => by.call('PATCH', `/notes/${id}`, { updated_at, body });
      expect((await edit(admin, 'theirs')).body.error.code).toBe('not_note_author');
      const edits = await Promise.all([edit(agent, 'final'), edit(agent, 'final')]);
      expect(edits.map(({ body }) => body.error?.code ?? body.body).sort()).toEqual([
        'final',
        'stale_updated_at',
      ]);
      expect(await (await key()).refusal('DELETE', `/notes/${id}`)).toBe('403 not_note_author');
      expect((await admin.call('DELETE', `/notes/${id}`)).status).toBe(204);
      expect(await agent.refusal('GET', `/notes/${id}`)).toBe('404 note_not_found');
    });

    test('a private note is its author’s, and no note crosses projects', async () => {
      const [project, foreign] = [await deployment.project(), await deployment.project()];
      const author = await person(project);
      const mine = { body: 'mine', tags: ['private'], is_shared: false };
      const { id } = await author.ok('POST', '/notes', mine);
      expect(await project.agent.refusal('POST', '/notes', mine)).toBe('422 private_note_not_allowed');
      expect([await bodies(author, 'is_shared=false'), await bodies(project.admin)]).toEqual([['mine'], []]);
      expect((await project.admin.ok('GET', '/notes/tags')).items).toEqual([]);
      expect(await project.admin.refusal('GET', `/notes/${id}`)).toBe('404 note_not_found');

      expect(await foreign.agent.refusal('GET', `/notes?project_id=${project.id}`)).toBe(
        '404 project_not_found',
      );
      const across = { body: 'across', attachments: [on((await project.agent.submit()).id)] };
      expect(await foreign.agent.refusal('POST', '/notes', across)).toBe('404 review_not_found');
    });

    test('a template can forbid comments, and erasing a review erases its comments', async () => {
      const project = await deployment.project();
      const { admin, agent, reviewer } = project;
      const comment = (id, body = 'about the customer') => ({ body, attachments: [on(id)] });
      const quiet = await agent.submit({ template: await template(project, { allow_notes: false }) });
      expect(await agent.refusal('POST', '/notes', comment(quiet.id))).toBe('403 notes_disabled');

      const [erased, other] = [await agent.submit(), await agent.submit()];
      await agent.ok('POST', '/notes', comment(erased.id));
      await agent.ok('POST', '/notes', comment(other.id, 'about another'));
      await reviewer.decide(erased.id);
      await admin.ok('POST', `/reviews/${erased.id}/erase`);
      expect(await agent.refusal('POST', '/notes', comment(erased.id))).toBe('410 review_erased');
      await eventually(async () => expect(await bodies(agent)).toEqual(['about another']));
      const { text } = await admin.call('GET', '/audit/export?content=true');
      expect(text).toContain('about another');
      expect(text).not.toContain('about the customer');
    });
  });
});

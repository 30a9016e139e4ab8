import { eventually, inBothModes, openStream } from '../support/index.js';
import { reviewScene } from './support.js';

inBothModes({ services: ['review-api', 'review-api'] }, (deployment) => {
  const elsewhere = (api) => api.at(deployment.running('review-api').at(-1).url);
  const setUp = (settings = {}) => reviewScene(deployment, settings);

  test('a wait returns when another replica takes the decision, and at once if the decision came first', async () => {
    const { agent, reviewer, submit } = await setUp();
    const { id } = await submit();
    const waiting = agent.wait(id);
    await elsewhere(reviewer).decide(id);
    expect(await waiting).toMatchObject({ status: 'decided', authorized: true });
    expect((await agent.ok('GET', `/reviews/${id}/wait?timeout=300`)).authorized).toBe(true);
    const stream = await openStream(agent, { query: `review_id=${id}` });
    expect(await stream.got('review.decided')).toMatchObject({
      review_id: id,
      decision: 'approved',
      authorized: true,
    });
    stream.close();
  });

  test('a client that stops waiting leaves the review pending, and waiters hold no database connection', async () => {
    const { agent, reviewer, submit } = await setUp();
    const { id } = await submit();
    const many = Array.from({ length: 40 }, () => agent.wait(id));
    expect(await agent.ok('GET', `/reviews/${id}/wait?timeout=1`)).toMatchObject({
      status: 'pending',
      authorized: false,
    });
    await reviewer.decide(id, 'rejected');
    expect(new Set((await Promise.all(many)).map(({ decision }) => decision))).toEqual(new Set(['rejected']));
  });

  test('a ticket works once, on any replica, for a minute', async () => {
    const { agent } = await setUp();
    const open = async (ticket) => {
      const response = await fetch(`${elsewhere(agent).url}/api/v1/events/stream?ticket=${ticket}`);
      await response.body.cancel();
      return [response.status, response.headers.get('content-type')];
    };
    const [first, second] = [
      await agent.ok('POST', '/events/ticket'),
      await agent.ok('POST', '/events/ticket'),
    ];
    expect(first.expires_in).toBe(60);
    expect(await open(first.ticket)).toEqual([200, 'text/event-stream']);
    expect((await open(first.ticket))[0]).toBe(401);
    await deployment.advance(61);
    expect((await open(second.ticket))[0]).toBe(401);
  });

  test('a stream resumes from Last-Event-ID after a restart, in order, with nothing from other projects', async () => {
    const { agent, reviewer, submit } = await setUp();
    const reviews = [await submit(), await submit(), await submit()];
    const dropped = await openStream(agent);
    dropped.close();
    await (await deployment.project()).agent.submit();
    for (const { id } of reviews) await reviewer.decide(id);
    await deployment.crash(deployment.running('review-api').slice(-1));
    const resumed = await openStream(elsewhere(agent), { lastEventId: dropped.frames.at(-1).id });
    const later = await submit();
    await resumed.got('review.created');
    expect(resumed.frames.slice(1).map((frame) => frame.review_id)).toEqual(
      [...reviews, later].map(({ id }) => id),
    );
    expect(resumed.frames[1]).toMatchObject({
      type: 'review.decided',
      template_slug: 't',
      priority: 'normal',
      decision: 'approved',
    });
    resumed.close();
  });

  test('a revoked key’s stream and wait end', async () => {
    const { admin, agent, submit } = await setUp();
    const { id } = await submit();
    const stream = await openStream(elsewhere(agent));
    const waiting = elsewhere(agent).refusal('GET', `/reviews/${id}/wait`);
    await admin.ok('DELETE', `/settings/api-keys/${(await agent.ok('GET', '/auth/key-info')).id}`);
    expect(await waiting).toBe('401 invalid_api_key');
    await eventually(() => expect(stream.ended).toBe(true));
  });
});

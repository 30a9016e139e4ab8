import { eventually, inBothModes, openStream, receiver } from '../support/index.js';

const ROLE = { kind: 'role', role: 'reviewer' };
const PAYMENT = { payee: 'Acme', amount: 500 };
const FIELDS = [
  { name: 'payee', type: 'text', editable: true },
  { name: 'amount', type: 'number', editable: true },
];
const step = (id, more = {}) => ({ id, template: 'payment', assignee: ROLE, ...more });
const THREE_STEPS = [
  step('lead'),
  step('peers', { quorum: { required: 2, seats: 3 } }),
  step('finance', { condition: 'payload.amount > 10000' }),
];

inBothModes({ services: ['review-api', 'delivery-worker', 'chain-orchestrator'] }, (deployment) => {
  async function setUp() {
    const project = await deployment.project();
    const { admin, agent } = project;
    await admin.ok('POST', '/templates', { slug: 'payment', name: 'Payment', fields: FIELDS });
    const people = await Promise.all(
      [0, 1, 2, 3].map((n) => project.key(['reviews:read', 'reviews:decide'], `r${n}`)),
    );
    const hook = await receiver();
    const start = (steps, more = {}) =>
      agent.ok('POST', '/chain-runs', {
        definition: { version: '1.0', mode: 'sequential', steps },
        initial_payload: PAYMENT,
        callback_url: hook.url,
        ...more,
      });
    const read = (run) => agent.ok('GET', `/chain-runs/${run.id}`);
    /** The open reviews of a step, once it is active with reviews other than `not`. */
    const opened = (run, number, not = '') =>
      eventually(async () => {
        const active = (await read(run)).steps[number - 1];
        expect(active.status).toBe('active');
        expect(active.review_id).not.toBe(not);
        return active.quorum?.seats.map((seat) => seat.review_id) ?? [active.review_id];
      });
    return { ...project, people, hook, start, read, opened };
  }

  test.each([
    ['undisturbed', async () => undefined],
    ['killed after each answer', () => deployment.crash(deployment.running('chain-orchestrator'))],
  ])(
    'an edit, a 2-of-3 quorum and a condition end in one approval, with the orchestrator %s',
    async (_, disturb) => {
      const { agent, people, hook, start, read, opened } = await setUp();
      const run = await start(THREE_STEPS);
      const first = run.step_1_review_id;
      expect(run).toMatchObject({
        object: 'chain_run',
        status: 'active',
        steps: [{ status: 'active' }, { review_id: null }, { status: 'pending' }],
      });

      const edited = await people[0].decide(first, 'approved', { edited_payload: { amount: 20000 } });
      expect(edited).toMatchObject({
        status: 'decided',
        decision: 'approved',
        authorized: false,
        chain_run_id: run.id,
      });
      await disturb();
      const seats = await opened(run, 2);
      expect(await agent.review(seats[2])).toMatchObject({
        payload: { payee: 'Acme', amount: 20000 },
        chain_step_number: 2,
        chain_total_steps: 3,
      });
      await people[1].decide(seats[0]);
      await disturb();
      await people[2].decide(seats[1]);
      await disturb();
      const [finance] = await opened(run, 3);
      expect(await agent.review(seats[2])).toMatchObject({ status: 'expired', closed_reason: 'superseded' });
      expect((await agent.ok('GET', `/reviews/${first}/wait?timeout=0`)).authorized).toBe(false);
      const last = await people[3].decide(finance, 'approved', { edited_payload: { payee: 'Acme Ltd' } });
      await disturb();

      const final = { payee: 'Acme Ltd', amount: 20000 };
      const { body } = await hook.got('chain.completed');
      expect(body).toMatchObject({
        authorized: true,
        approved_value: final,
        edited_payload: final,
        was_edited: true,
        initial_review_id: first,
        final_review_id: finance,
      });
      expect(body.transcript.map((entry) => [entry.step_id, entry.decided_by])).toEqual([
        ['lead', 'key:r0'],
        ['peers', 'key:r1'],
        ['peers', 'key:r2'],
        ['finance', 'key:r3'],
      ]);
      const distinct = new Map(
        hook.requests.map((request) => [request.headers['webhook-id'], request.body.type]),
      );
      expect([...distinct.values()]).toEqual([
        'chain.step_decided',
        'chain.next_step_ready',
        'chain.step_decided',
        'chain.next_step_ready',
        'chain.step_decided',
        'chain.completed',
      ]);
      expect(await agent.review(first)).toMatchObject({
        authorized: true,
        approved_value: final,
        approved_digest: last.approved_digest,
        edited_payload: { amount: 20000 },
      });
      expect(await read(run)).toMatchObject({ status: 'completed', approved_value: final });
      await agent.ok('POST', `/reviews/${finance}/redeem`);
      expect(await agent.refusal('POST', `/reviews/${first}/redeem`)).toBe('409 already_redeemed');
    },
  );

  test('one reviewer cannot fill two seats or two steps, and the submitter fills none', async () => {
    const { admin, people, read, opened } = await setUp();
    const steps = [step('peers', { quorum: { required: 2, seats: 3 } }), step('last')];
    const run = await admin.ok('POST', '/chain-runs', { definition: { steps }, initial_payload: PAYMENT });
    const seats = await opened(run, 1);
    const approve = (api, id, more = {}) =>
      api.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved', ...more });
    const answers = await Promise.all(seats.map((id) => approve(people[0], id)));
    expect(answers.toSorted()).toEqual([
      '200 undefined',
      '403 chain_step_not_authorized',
      '403 chain_step_not_authorized',
    ]);
    const free = seats[answers.indexOf('403 chain_step_not_authorized')];
    expect(await approve(admin, free)).toBe('403 self_review');
    expect(await approve(people[1], free, { edited_payload: { amount: 1 } })).toBe('400 field_not_editable');
    expect((await read(run)).steps[0].status).toBe('active');
    await people[1].decide(free);
    expect(await approve(people[0], (await opened(run, 2))[0])).toBe('403 chain_step_not_authorized');
  });

  test('a quorum is rejected as soon as it cannot be met', async () => {
    const { agent, people, hook, start, opened } = await setUp();
    const run = await start([step('peers', { quorum: { required: 2, seats: 3 } })]);
    const seats = await opened(run, 1);
    await people[0].decide(seats[0], 'rejected');
    await people[1].decide(seats[1], 'rejected', { feedback: 'Unknown payee' });
    expect((await hook.got('chain.rejected')).body).toMatchObject({
      authorized: false,
      rejecting_review_id: seats[1],
      rejection_feedback: 'Unknown payee',
    });
    expect(hook.types).toEqual(['chain.step_decided', 'chain.step_rejected', 'chain.rejected']);
    expect(await agent.wait(seats[2])).toMatchObject({
      status: 'expired',
      authorized: false,
      chain_status: 'rejected',
    });
  });

  test('an edit brings in an earlier step that had been skipped', async () => {
    const { agent, people, start, opened } = await setUp();
    const run = await start([step('finance', { condition: 'payload.amount > 10000' }), step('lead')]);
    expect(run.steps.map(({ status }) => status)).toEqual(['skipped', 'active']);
    await people[0].decide(run.step_1_review_id, 'approved', { edited_payload: { amount: 10001 } });
    await people[1].decide((await opened(run, 1))[0]);
    expect(await agent.wait(run.step_1_review_id)).toMatchObject({
      authorized: true,
      approved_value: { amount: 10001 },
    });
  });

  test('a rejection goes back to an earlier step, and an advisory rejection cannot be the last word', async () => {
    const { agent, people, start, opened } = await setUp();
    const run = await start([
      step('a'),
      step('b', { rejection_policy: 'branch', rejection_branch_to: 1 }),
      step('c', { rejection_policy: 'continue' }),
    ]);
    await people[0].decide(run.step_1_review_id);
    const [b] = await opened(run, 2);
    await people[1].decide(b, 'rejected');
    await people[0].decide((await opened(run, 1, run.step_1_review_id))[0]);
    await people[1].decide((await opened(run, 2, b))[0]);
    await people[2].decide((await opened(run, 3))[0], 'rejected');
    expect(await agent.wait(run.step_1_review_id)).toMatchObject({
      authorized: false,
      chain_status: 'rejected',
    });
  });

  test('a resubmission restarts the run from its first step', async () => {
    const { agent, people, start, opened, hook } = await setUp();
    const run = await start([step('a'), step('b')]);
    const first = run.step_1_review_id;
    await people[0].ok('POST', `/reviews/${first}/retry`, { feedback: 'Less' });
    await agent.ok('PUT', `/reviews/${first}`, { payload: { ...PAYMENT, amount: 400 }, version: 1 });
    await people[0].decide(first);
    const [second] = await opened(run, 2);
    const waiting = agent.ok('GET', `/reviews/${first}/wait?changes=true`);
    await people[1].ok('POST', `/reviews/${second}/retry`, { feedback: 'More' });
    expect(await waiting).toMatchObject({ id: second, status: 'awaiting_iteration', feedback: 'More' });
    await agent.ok('PUT', `/reviews/${second}`, { payload: { ...PAYMENT, amount: 9000 }, version: 1 });
    const [again] = await opened(run, 1, first);
    expect((await agent.review(second)).status).toBe('expired');
    await people[0].decide(again);
    await people[1].decide((await opened(run, 2))[0]);
    expect((await hook.got('chain.completed')).body).toMatchObject({
      approved_value: { amount: 9000 },
      iteration_count: 2,
      was_edited: false,
    });
  });

  test('abort, a deadline and a missing template each end the run', async () => {
    const { agent, admin, people, start, read, opened, hook, key } = await setUp();
    const aborted = await start([step('a'), step('b')]);
    expect(await (await key()).refusal('POST', `/chain-runs/${aborted.id}/abort`)).toBe(
      '403 not_review_owner',
    );
    expect(await agent.ok('POST', `/chain-runs/${aborted.id}/abort`)).toMatchObject({
      status: 'aborted',
      skipped: 2,
    });
    expect(await agent.review(aborted.step_1_review_id)).toMatchObject({
      status: 'expired',
      closed_reason: 'cancelled',
    });
    expect((await hook.got('chain.aborted')).body).toMatchObject({
      aborted_by: 'key:agent',
      skipped_step_count: 2,
    });

    const late = await start([
      step('a'),
      step('b', { timeout_seconds: 60, rejection_policy: 'continue' }),
      step('c'),
    ]);
    await people[0].decide(late.step_1_review_id);
    await opened(late, 2);
    await deployment.advance(61);
    await agent.wait(late.step_1_review_id);
    expect(await read(late)).toMatchObject({
      status: 'rejected',
      steps: [{}, { status: 'expired', decision: 'expired' }, { status: 'skipped' }],
    });

    const blocked = await start([step('a'), step('b')]);
    await admin.ok('DELETE', '/templates/payment');
    await people[0].decide(blocked.step_1_review_id);
    expect((await hook.got('chain.step_halted')).body.code).toBe('template_unavailable');
    expect(await read(blocked)).toMatchObject({
      status: 'aborted',
      abort_reason: expect.stringContaining('payment is deleted'),
    });
    expect((await agent.ok('GET', '/chain-runs?status=aborted')).items.map(({ id }) => id)).toEqual([
      blocked.id,
      aborted.id,
    ]);
  });

  test('a template’s chain holds in both dialects, and no request can loosen it', async () => {
    const { agent, admin, people, hook, opened } = await setUp();
    const chain_config = {
      steps: [
        { id: 'a', assignee: ROLE },
        { id: 'b', assignee: ROLE },
      ],
    };
    await admin.ok('POST', '/templates', { slug: 'wire', name: 'Wire', fields: FIELDS, chain_config });
    const request = { template: 'wire', payload: PAYMENT, subject_key: 'invoice-7' };
    expect(await agent.refusal('POST', '/reviews', { ...request, assignee: 'me@example.com' })).toBe(
      '403 assignee_fixed',
    );
    expect(
      await agent.refusal('POST', '/chain-runs', {
        definition: { steps: [step('a', { template: 'wire' })] },
        initial_payload: PAYMENT,
      }),
    ).toBe('403 chain_fixed');

    const older = await agent.ok('POST', '/reviews', request);
    const stream = await openStream(agent, { query: `review_id=${older.id}` });
    await people[0].decide(older.id);
    expect(await stream.got('review.decided')).toMatchObject({
      decision: 'approved',
      authorized: false,
      chain_run_id: older.chain_run_id,
    });
    expect((await agent.ok('GET', `/reviews/${older.id}/chain`)).current_step_number).toBe(1);
    await agent.ok('POST', '/reviews', request);
    expect(await stream.got('chain.aborted')).toMatchObject({ authorized: false });
    stream.close();

    const { review_id } = await agent.ok('POST', '~/v1/reviews', {
      title: 'Pay',
      workflow_key: 'wire',
      output: PAYMENT,
      callback: { url: hook.url },
    });
    const { chain_run_id } = await people[0].decide(review_id);
    expect(await agent.ok('GET', `~/v1/reviews/${review_id}`)).toMatchObject({
      status: 'pending',
      outcome: null,
    });
    await people[1].decide((await opened({ id: chain_run_id }, 2))[0]);
    expect((await hook.got()).body).toMatchObject({
      type: 'review.resolved',
      review_id,
      outcome: 'approved',
      output: PAYMENT,
    });
  });

  test.each([
    [{ mode: 'parallel', steps: [step('a')] }, '422 validation_failed'],
    [{ steps: Array.from({ length: 51 }, (_, n) => step(`s${n}`)) }, '422 validation_failed'],
    [{ steps: [step('a'), step('a')] }, '422 validation_failed'],
    [{ steps: [step('a', { quorum: { required: 3, seats: 2 } })] }, '422 validation_failed'],
    [{ steps: [step('a', { rejection_policy: 'branch', rejection_branch_to: 1 })] }, '422 validation_failed'],
    [{ steps: [step('a', { condition: 'amount >' })] }, '422 validation_failed'],
    [{ steps: [step('a', { condition: 'payload.amount > 10000' })] }, '422 no_step_applies'],
    [{ steps: [step('a'), step('b', { template: 'missing' })] }, '400 template_not_found'],
    [
      { steps: [step('a', { assignee: { kind: 'external_token', email: 'me@example.com' } })] },
      '403 insufficient_scope',
    ],
  ])('bad definition %# is refused and leaves nothing behind', async (definition, refusal) => {
    const { agent } = await setUp();
    expect(await agent.refusal('POST', '/chain-runs', { definition, initial_payload: PAYMENT })).toBe(
      refusal,
    );
    expect((await agent.ok('GET', '/reviews')).total).toBe(0);
  });
});

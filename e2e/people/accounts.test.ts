import { Api, deployed, eventually, inBothModes, openStream } from '../support/index.js';
import { accept, newEmail, PASSWORD, person, session, signIn, visitor } from './support.js';

const OTHER_PASSWORD = 'another long password';
const projectsOf = async (api) => (await api.ok('GET', '/auth/me')).projects.map(({ id }) => id).sort();
const shutOut = (api) =>
  eventually(async () => expect(await api.refusal('GET', '/reviews')).toBe('401 session_ended'));

inBothModes({ services: ['review-api', 'review-api'] }, (deployment) => {
  const elsewhere = (api) => api.at(deployment.running('review-api').at(-1).url);
  const attempt = (email, password, from = visitor(deployment.url)) =>
    from.call('POST', '/auth/sign-in', { email, password });

  test('a first start prints a link that sets the administrator’s password, until it is used', async () => {
    const printed = () => deployment.output.match(/http\S+\/welcome#\w+/g);
    const [server] = deployment.running('review-api');
    const atFirst = printed();
    await deployment.crash([server]);
    const [fresh] = printed().filter((link) => !atFirst.includes(link));

    const admin = await accept(deployment.url, fresh);
    expect(await admin.ok('GET', '/auth/me')).toMatchObject({
      person: { email: 'admin@localhost' },
      role: 'admin',
      project: { name: 'Default' },
    });
    for (const link of printed()) await expect(accept(deployment.url, link)).rejects.toThrow('410');
    await deployment.crash([server]);
    expect(printed()).toHaveLength(atFirst.length + 1);
  });

  test('an invited person signs in however they type their address, and decides in their own name', async () => {
    const project = await deployment.project();
    const email = newEmail();
    const { link } = await project.admin.ok('POST', '/settings/people', { email: email.toUpperCase() });
    await accept(deployment.url, link, 'crème brûlée au café'.normalize('NFD'));
    const reviewer = await signIn(deployment.url, ` ${email.toUpperCase()} `, 'crème brûlée au café');
    const { id } = await project.agent.submit();
    expect(await reviewer.decide(id, 'approved', { reviewer: 'someone@example.com' })).toMatchObject({
      decided_by: email,
      decided_by_verified: true,
      decided_by_actor: { type: 'person', id: reviewer.id, name: email },
    });
    expect(await project.admin.refusal('POST', '/settings/people', { email })).toBe('409 already_member');
  });

  test('the cookie is hidden from scripts, and changes nothing without the CSRF header', async () => {
    const project = await deployment.project();
    const { email, cookie } = await person(project);
    expect((await attempt(email, PASSWORD)).headers.get('set-cookie')).toMatch(
      /^countersign_session=\w+; Max-Age=1209600; Path=\/; HttpOnly; SameSite=Strict$/,
    );
    const bare = new Api(deployment.url, undefined, { cookie });
    const { id } = await project.agent.submit();
    const refusals = await Promise.all([
      bare.refusal('POST', `/reviews/${id}/decide`, { decision: 'approved' }),
      bare.refusal('POST', '/auth/sign-in', { email, password: PASSWORD }),
      bare.refusal('POST', '/auth/accept', { token: 'any', password: PASSWORD }),
    ]);
    expect(refusals).toEqual(Array(3).fill('403 csrf_header_required'));
    expect((await bare.review(id)).status).toBe('pending');
  });

  test('a wrong password and an unknown address get the same answer', async () => {
    const { email } = await person(await deployment.project());
    const [wrong, unknown] = [await attempt(email, 'wrong'), await attempt(newEmail(), PASSWORD)];
    expect(wrong.status).toBe(401);
    expect([unknown.status, unknown.text]).toEqual([401, wrong.text]);
  });

  test('ten wrong passwords stop sign-in on every replica for a quarter of an hour', async () => {
    const { email } = await person(await deployment.project());
    const replicas = [visitor(deployment.url), elsewhere(visitor(deployment.url))];
    const tries = await Promise.all(
      Array.from({ length: 14 }, (_, n) => attempt(email, `typo ${n}`, replicas[n % 2])),
    );
    expect(tries.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);
    expect((await attempt(email, PASSWORD)).body.error.code).toBe('too_many_attempts');
    await deployment.advance(15 * 60);
    expect((await attempt(email, PASSWORD)).status).toBe(200);
  });

  test('signing out ends that session, its streams and its waits on every replica, and no other session', async () => {
    const project = await deployment.project();
    const laptop = await person(project);
    const phone = await signIn(deployment.url, laptop.email);
    const stream = await openStream(elsewhere(laptop));
    const { ticket } = await laptop.ok('POST', '/events/ticket');
    const waiting = elsewhere(laptop).call(
      'GET',
      `/reviews/${(await project.agent.submit()).id}/wait?timeout=30`,
    );
    await laptop.ok('POST', '/auth/sign-out');
    expect((await waiting).status).toBe(401);
    expect(await visitor(deployment.url).refusal('GET', `/events/stream?ticket=${ticket}`)).toBe(
      '401 invalid_ticket',
    );
    await shutOut(elsewhere(laptop));
    await eventually(() => expect(stream.ended).toBe(true));
    expect((await phone.call('GET', '/reviews')).status).toBe(200);
  });

  test('removal ends sessions, waits and the password; a second invitation revives none of them', async () => {
    const project = await deployment.project();
    const leaver = await person(project);
    const { id } = await project.agent.submit();
    const waiting = elsewhere(leaver).call('GET', `/reviews/${id}/wait?timeout=30`);
    await project.admin.ok('DELETE', `/settings/people/${leaver.id}`);
    expect((await waiting).status).toBe(401);
    expect((await project.admin.ok('GET', '/settings/people')).items).toEqual([]);

    const again = await project.admin.ok('POST', '/settings/people', { email: leaver.email });
    expect(again).toMatchObject({ id: leaver.id, status: 'invited' });
    await shutOut(leaver);
    expect((await attempt(leaver.email, PASSWORD)).status).toBe(401);
  });

  test('an auditor reads and changes nothing, until given another role', async () => {
    const project = await deployment.project();
    const auditor = await person(project, 'auditor');
    const { id } = await project.agent.submit();
    expect((await auditor.review(id)).status).toBe('pending');
    const paths = ['decide', 'claim', 'reassign', 'veto', 'cancel'].map((verb) => `/reviews/${id}/${verb}`);
    for (const path of [...paths, '/reviews', '/templates', '/settings/people', '/settings/api-keys'])
      expect([path, await auditor.refusal('POST', path, {})]).toEqual([path, '403 insufficient_scope']);
    expect((await project.reviewer.ok('GET', '/people')).items).toEqual([]);

    await project.admin.ok('PUT', `/settings/people/${auditor.id}`, { role: 'reviewer' });
    expect((await auditor.decide(id)).decision).toBe('approved');
    expect((await auditor.ok('GET', '/people')).items).toMatchObject([{ email: auditor.email }]);
  });

  test('the last administrator stays, even when two are removed at once', async () => {
    const project = await deployment.project();
    const admins = [await person(project, 'admin'), await person(project, 'admin')];
    await project.admin.ok('POST', '/settings/people', { email: newEmail(), role: 'admin' });
    const results = await Promise.all([
      project.admin.call('DELETE', `/settings/people/${admins[0].id}`),
      elsewhere(project.admin).call('PUT', `/settings/people/${admins[1].id}`, { role: 'auditor' }),
    ]);
    expect(results.map(({ status, body }) => body.error?.code ?? status).sort()).toEqual([
      200,
      'last_administrator',
    ]);
  });

  test('one password opens every project that has it, and changes in all of them', async () => {
    const [first, second, foreign] = await Promise.all([1, 2, 3].map(() => deployment.project()));
    const older = await person(first);
    const here = await person(second, 'auditor', older.email);
    expect(await projectsOf(here)).toEqual([first.id, second.id].sort());
    expect(await here.refusal('POST', '/auth/project', { project_id: foreign.id })).toBe(
      '404 project_not_found',
    );

    const there = await session(here, '/auth/project', { project_id: first.id });
    expect(await there.ok('GET', '/auth/me')).toMatchObject({ role: 'reviewer', project: { id: first.id } });
    await shutOut(here);

    const change = (current_password) => ({ current_password, password: OTHER_PASSWORD });
    expect(await there.refusal('POST', '/auth/password', change('wrong'))).toBe('403 wrong_password');
    await there.ok('POST', '/auth/password', change(PASSWORD));
    await shutOut(older);
    expect(await projectsOf(there)).toEqual([first.id, second.id].sort());
    expect((await attempt(older.email, PASSWORD)).status).toBe(401);
  });

  test('a person who creates a project becomes its administrator', async () => {
    const founder = await person({ admin: deployment.operator }, 'admin');
    const { id } = await founder.ok('POST', '/projects', { name: 'Payments' });
    const there = await session(founder, '/auth/project', { project_id: id });
    expect(await there.ok('GET', '/auth/me')).toMatchObject({ role: 'admin', project: { name: 'Payments' } });
  });

  test('a link from one project opens no other, whichever invited the address first', async () => {
    const [early, home, late] = await Promise.all([1, 2, 3].map(() => deployment.project()));
    const email = newEmail();
    const useOwnLink = async ({ admin }, password) =>
      accept(deployment.url, (await admin.ok('POST', '/settings/people', { email })).link, password);
    const before = await useOwnLink(early, OTHER_PASSWORD);
    const owner = await person(home, 'admin', email);
    const after = await useOwnLink(late, 'a third long password');

    expect([await projectsOf(before), await projectsOf(after)]).toEqual([[early.id], [late.id]]);
    for (const other of [before, after])
      expect(await other.refusal('POST', '/auth/project', { project_id: home.id })).toBe(
        '404 project_not_found',
      );
    expect(await late.admin.refusal('POST', `/settings/people/${owner.id}/link`)).toBe(
      '404 person_not_found',
    );
    expect(await projectsOf(await signIn(deployment.url, email))).toEqual([home.id]);
  });

  test('a new link replaces the earlier one, and using it ends the old sessions', async () => {
    const project = await deployment.project();
    const forgetful = await person(project);
    const newLink = async () =>
      (await project.admin.ok('POST', `/settings/people/${forgetful.id}/link`)).link;
    const [earlier, later] = [await newLink(), await newLink()];
    await expect(accept(deployment.url, earlier)).rejects.toThrow('invalid_link');
    await expect(accept(deployment.url, later, 'short')).rejects.toThrow(
      'password must be a string of 12 to 200',
    );
    await accept(deployment.url, later, OTHER_PASSWORD);
    await shutOut(forgetful);
  });

  test('invitations last a week, and sessions two', async () => {
    const project = await deployment.project();
    const member = await person(project);
    const { link } = await project.admin.ok('POST', '/settings/people', { email: newEmail() });
    await deployment.advance(7 * 24 * 3600);
    await expect(accept(deployment.url, link)).rejects.toThrow('invalid_link');
    await member.ok('GET', '/auth/me');
    await deployment.advance(7 * 24 * 3600);
    expect(await member.refusal('GET', '/auth/me')).toBe('401 session_ended');
  });
});

describe('behind a proxy', () => {
  const env = { COUNTERSIGN_PUBLIC_URL: 'https://countersign.example/review' };
  const deployment = deployed('services', { services: ['review-api'], env });

  test('links and the cookie follow the public URL', async () => {
    const { link } = await deployment.operator.ok('POST', '/settings/people', { email: newEmail() });
    const [page, token] = link.split('#');
    expect(page).toBe('https://countersign.example/review/welcome');
    const { headers } = await visitor(deployment.url).call('POST', '~/review/api/v1/auth/accept', {
      token,
      password: PASSWORD,
    });
    expect(headers.get('set-cookie')).toContain('Path=/review; HttpOnly; Secure');
  });
});

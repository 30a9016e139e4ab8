import { Allowlist } from './allowlist.js';
import { CallbackGuard } from './callback-guard.js';

// Nothing here opens a connection: names resolve from this table alone.
const DNS = {
  'public.test': ['93.184.216.34', '2606:2800:220:1::1'],
  'private.test': ['10.1.2.3'],
  'mixed.test': ['93.184.216.34', '192.168.0.1'],
  'mapped.test': ['::ffff:10.1.2.3'],
  'hooks.corp.test': ['172.16.0.1'],
  'notcorp.test': ['172.16.0.1'],
};
const resolve = async (host) => DNS[host.replace(/\.$/, '')] ?? Promise.reject(new Error('ENOTFOUND'));
const check = async (url, allow = '', projectHosts = []) =>
  (await new CallbackGuard(new Allowlist(allow), resolve).check(url, projectHosts, 'callback_url'))?.refused;

test.each([
  ...['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '0.0.0.0', '10.0.0.1', '172.31.0.1'],
  ...['192.168.1.1', '169.254.0.1', '100.64.0.1', '224.0.0.1', '255.255.255.255', '192.0.2.1', '198.18.0.1'],
  ...['[::1]', '[::]', '[fe80::1]', '[fd00::1]', '[ff02::1]', '[::ffff:127.0.0.1]', '[::10.0.0.1]'],
  ...['[64:ff9b::a00:1]', '[2002:a00:1::]', '[2001::1]', '[2001:db8::1]'],
  ...['private.test', 'PRIVATE.test.', 'mixed.test', 'mapped.test'],
])('%s is refused, and the refusal names the setting', async (host) =>
  expect(await check(`https://${host}/hook`)).toMatchObject({
    code: 'callback_url_not_allowed',
    param: 'callback_url',
    message: expect.stringMatching(/public address.*COUNTERSIGN_CALLBACK_ALLOW/),
  }),
);

test.each([
  ['https://public.test/hook', ''],
  ['https://93.184.216.34:8443/', ''],
  ['https://no-such-name.test/', ''],
  ['http://private.test/', 'private.test'],
  ['http://private.test/', 'other.test, 10.0.0.0/8'],
  ['http://mapped.test/', '10.0.0.0/8'],
  ['http://hooks.corp.test/', '*.CORP.test'],
  ['http://[::1]:9/', '[::1]'],
])('%s passes with the allow list "%s"', async (url, allow) =>
  expect(await check(url, allow)).toBeUndefined(),
);

test.each([
  ['http://public.test/', '', 'must use HTTPS'],
  ['http://public.test/', '10.0.0.0/8', 'must use HTTPS'],
  ['http://no-such-name.test/', '10.0.0.0/8', 'must use HTTPS'],
  ['ftp://private.test/', 'private.test', 'must use HTTPS'],
  ['https://me:secret@private.test/', 'private.test', 'user name or password'],
  ['https://mixed.test/', '10.0.0.0/8', 'public address'],
  ['https://notcorp.test/', '*.corp.test', 'public address'],
  ['/hook', '', 'not an absolute URL'],
])('%s is refused with the allow list "%s"', async (url, allow, reason) =>
  expect((await check(url, allow))?.message).toContain(reason),
);

test('a project’s hosts narrow the rules and never widen them', async () => {
  expect(await check('https://public.test/', '', ['public.test'])).toBeUndefined();
  expect((await check('https://public.test/', 'public.test', ['other.test']))?.message).toContain(
    'callback_hosts',
  );
  expect((await check('https://private.test/', '', ['private.test']))?.message).toContain('public address');
});

test.each(['http://a.test', 'a.test:8080', '10.0.0.0/33'])('the allow list refuses %s', (entry) =>
  expect(() => new Allowlist(entry)).toThrow(entry),
);

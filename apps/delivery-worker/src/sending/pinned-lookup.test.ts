import { promisify } from 'node:util';
import { Allowlist } from '@countersign/runtime';
import { pinnedLookup } from './pinned-lookup.js';

const lookupWith =
  (resolve, protocol = 'https:', allow = '') =>
  () =>
    promisify(pinnedLookup(protocol, new Allowlist(allow), resolve))('receiver.test', { all: true });
const REFUSED = { refusal: { code: 'callback_url_not_allowed' } };

test('each connection gets the addresses that were checked for it, so a name that turns private is refused', async () => {
  const answers = [
    ['93.184.216.34', '2606:2800:220:1::1'],
    ['93.184.216.34', '10.0.0.1'],
  ];
  const lookup = lookupWith(async () => answers.shift());
  expect(await lookup()).toEqual([
    { address: '93.184.216.34', family: 4 },
    { address: '2606:2800:220:1::1', family: 6 },
  ]);
  await expect(lookup()).rejects.toMatchObject(REFUSED);
});

test('plain HTTP reaches listed addresses alone', async () => {
  const lookup = (address) => lookupWith(async () => [address], 'http:', '10.0.0.0/8')();
  expect(await lookup('10.0.0.1')).toEqual([{ address: '10.0.0.1', family: 4 }]);
  await expect(lookup('93.184.216.34')).rejects.toMatchObject(REFUSED);
});

test('the resolver’s failure is passed on', () =>
  expect(lookupWith(() => Promise.reject(new Error('ENOTFOUND')))()).rejects.toThrow('ENOTFOUND'));

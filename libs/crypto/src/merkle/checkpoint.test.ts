import { verify } from 'node:crypto';
import {
  checkpointKey,
  emptyRoot,
  readUnverifiedCheckpoint,
  signCheckpoint,
  verifierKey,
  verifyCheckpoint,
} from './index.js';

// The first test key of RFC 8032.
const key = checkpointKey(
  Buffer.from('9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60', 'hex'),
);
const checkpoint = {
  origin: 'countersign/demo',
  size: 42,
  root: emptyRoot(),
  time: Date.UTC(2027, 0, 31, 9, 30),
};
const text = signCheckpoint(checkpoint, key);

test('a seed gives the public key of RFC 8032', () => {
  expect(key.publicKey.toString('hex')).toBe(
    'd75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a',
  );
});

test("a verifier key matches the signed-note specification's example", () => {
  const encoded = 'AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k';
  expect(verifierKey('example.com/foo', Buffer.from(encoded, 'base64').subarray(1))).toBe(
    `example.com/foo+530d903a+${encoded}`,
  );
});

test('the text is four signed lines and a signature', () => {
  const signed =
    'countersign/demo\n42\n47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=\ntime 2027-01-31T09:30:00.000Z\n';
  const proof = text.split(' ').at(-1).trim();
  expect(text).toBe(`${signed}\n— countersign/demo ${proof}\n`);
  expect(verify(null, Buffer.from(signed), key.privateKey, Buffer.from(proof, 'base64').subarray(4))).toBe(
    true,
  );
  expect(readUnverifiedCheckpoint(text)).toEqual({ checkpoint });
});

test.each([
  ['as signed', text],
  ['with a byte-order mark and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['indented, with no final newline', text.replace(/^/gm, '  ').trimEnd()],
  ['cosigned by a witness', `${text}— witness.example AAAAAAAA\n`],
])('it verifies %s', (_, saved) => {
  expect(verifyCheckpoint(saved, key.publicKey)).toEqual({ checkpoint });
});

test('changing or removing any visible character is refused', () => {
  const changed = [...text].flatMap((character, at) =>
    ['', '0', 'A', 'V', '-']
      .filter((other) => character !== '\n' && other !== character)
      .map((other) => text.slice(0, at) + other + text.slice(at + 1)),
  );
  expect(changed.filter((variant) => !('refused' in verifyCheckpoint(variant, key.publicKey)))).toEqual([]);
});

test('a refusal tells another key from a change and from a cut', () => {
  expect(verifyCheckpoint(text, checkpointKey(Buffer.alloc(32)).publicKey).refused).toBe('other_key');
  expect(verifyCheckpoint(text.replace('\n42\n', '\n41\n'), key.publicKey).refused).toBe('bad_signature');
  expect(verifyCheckpoint(text.slice(0, 40), key.publicKey).refused).toBe('malformed');
});

test('an origin cannot add lines', () => {
  expect(() => signCheckpoint({ ...checkpoint, origin: 'log\n7' }, key)).toThrow('origin');
});

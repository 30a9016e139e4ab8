import { randomInt } from 'node:crypto';

const SYLLABLES = 'ka lo mi ren dus tor é vin sha pol 東 qui bre nat om'.split(' ');
const ENDINGS = [' ', ' ', ' ', ' ', ' ', ', ', '. ', '.\n', ' "', '" '];
const pick = (list) => list[randomInt(list.length)];

export const word = () => Array.from({ length: randomInt(2, 5) }, () => pick(SYLLABLES)).join('');

/** Like prose in what it costs: words, quotes, line breaks and some characters beyond ASCII. */
function prose(bytes) {
  let text = '';
  for (let size = 0; size < bytes;) {
    const more = word() + pick(ENDINGS);
    text += more;
    size += Buffer.byteLength(more);
  }
  return text;
}

/** Gives emails of about this size. Half of each is prose, and half is small records. */
export function emails(bytes) {
  const record = () => ({ sku: word(), count: randomInt(100), price: randomInt(100_000) / 100 });
  const records = () => Array.from({ length: Math.ceil(bytes / 2 / 45) }, record);
  const bodies = Array.from({ length: bytes > 10_000 ? 4 : 64 }, () => ({
    body: prose(bytes / 2),
    lines: records(),
  }));
  let serial = 0;
  return () => ({ to: 'customer@example.com', subject: `Order ${++serial} ${word()}`, ...pick(bodies) });
}

/** `most` keeps a run of large payloads from filling the disk. */
export const SIZES = {
  small: { label: '1 KB', email: emails(1000) },
  large: { label: '500 KB', email: emails(500_000), clients: 4, most: 400 },
};

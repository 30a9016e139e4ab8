import { stringify } from '@countersign/contracts';

const kept = new WeakMap<object, Buffer>();

/** Freezes a list item that will be sent many times, so that it is written and encoded once. Gives its size. */
export function keepSerialized(item: object): number {
  const bytes = Buffer.from(`,${stringify(Object.freeze(item))}`);
  kept.set(item, bytes);
  return bytes.length;
}

/** A response's body. Encoding a page's text took three times as long as everything else about listing it. */
export function serialize(body: unknown): string | Buffer {
  const { items } = Object(body) as { items?: unknown };
  const [first, ...others] = Array.isArray(items) ? items.map((item) => kept.get(item as object)) : [];
  if (!first || others.includes(undefined)) return stringify(body);
  const envelope = stringify({ ...(body as object), items: undefined });
  const opening = Buffer.from(`${envelope.slice(0, -1)},"items":[`);
  return Buffer.concat([opening, first.subarray(1), ...(others as Buffer[]), Buffer.from(']}')]);
}

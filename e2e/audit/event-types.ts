import { readdirSync, readFileSync } from 'node:fs';

const CONTRACTS = new URL('../../libs/contracts/src/', import.meta.url);
/** A declaration whose name ends in `Event`, up to the next one at the margin. */
const DECLARATION =
  /^export (?:type|interface) \w+Event\b.*?(?=^(?:export|type|const|function)\b|(?![^]))/gms;
const TYPE = /\btype: ('[a-z_]+\.[a-z_.]+'(?:\s*\|\s*'[a-z_.]+')*)/g;

/** Every type of stored event, read from the contracts' source, so that a new one cannot be forgotten. */
export const EVENT_TYPES = readdirSync(CONTRACTS, { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) => readFileSync(new URL(file, CONTRACTS), 'utf8').match(DECLARATION) ?? [])
  .flatMap((declaration) => [...declaration.matchAll(TYPE)].flatMap(([, types]) => types.match(/[a-z_.]+/g)!))
  .sort();

/** Compares both ways, so it also fails if the reading above misses a type. */
export function expectEveryEventType(events: { type?: unknown }[]) {
  expect([...new Set(events.map(({ type }) => type))].sort()).toEqual([...new Set(EVENT_TYPES)]);
}

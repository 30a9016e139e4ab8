import { createPatch } from 'rfc6902';
import type { Operation } from 'rfc6902';
import { sameJson } from './canonical.js';
import type { ExactJson } from './exact-json.js';

/** An RFC 6902 patch between two objects, whose values are exact. */
export function jsonPatch(before: ExactJson, after: ExactJson, prefix = ''): Operation[] {
  const operations = createPatch(
    membersOf(before),
    membersOf(after),
    (left: ExactJson, right: ExactJson, pointer) => {
      const path = pointer.toString();
      if (path === '') return undefined;
      if (left.kind === 'object' && right.kind === 'object') return jsonPatch(left, right, path);
      // A changed array is replaced whole: the shortest edit script takes quadratic time.
      return sameJson(left, right) ? [] : [{ op: 'replace', path, value: right }];
    },
  );
  return operations.map((operation) => ({
    ...operation,
    path: prefix + operation.path.replace(`/${GUARD}`, '/'),
  }));
}

// The library keeps keys in plain objects, where `__proto__` and `constructor` mean something else.
const GUARD = '$';

function membersOf(object: ExactJson): Record<string, ExactJson> {
  return Object.fromEntries([...object.members].map(([key, value]) => [GUARD + key, value]));
}

import fc from 'fast-check';
import { applyPatch } from 'rfc6902';
import { canonical, ExactJson, stringify } from './index.js';
import { jsonPatch } from './patch.js';

const SEEDED = { seed: 2027, numRuns: 500 };
const values = fc.jsonValue({
  stringUnit: fc.constantFrom('a', '"', '\\', '{', ']', ',', ':', ' ', '\0', '\ud800', '/', '~', '$'),
});
const rebuilt = (json) => {
  if (json.kind === 'array') return json.items.map(rebuilt);
  return json.kind === 'object'
    ? new Map([...json.members].map(([key, member]) => [key, rebuilt(member)]))
    : json;
};

test('scanning finds the same structure as JSON.parse, however the text is spaced', () => {
  fc.assert(
    fc.property(values, fc.constantFrom('', ' ', '\t', '\r\n'), (value, space) => {
      expect(stringify(rebuilt(ExactJson.parse(space + JSON.stringify(value, null, space) + space)))).toBe(
        JSON.stringify(value),
      );
    }),
    SEEDED,
  );
});

test.each([
  ['{"b":1,"a":{"10":0,"2":0}}', '{"a":{"10":0,"2":0},"b":1}'],
  ['[1.0, 1e2, -0, 0.10, 1E30, 2e-7, 4.50]', '[1,100,0,0.1,1e+30,2e-7,4.5]'],
  [
    '[9007199254740993, 1e400, 1e-400, 0.10000000000000000001]',
    '[9007199254740993,1e400,1e-400,0.10000000000000000001]',
  ],
  [String.raw`"\u20ac\/\u000F\u000a\uD800"`, String.raw`"€/\u000f\n\ud800"`],
  [String.raw`{"\ufb33":0,"\ud83d\ude00":0}`, '{"\ud83d\ude00":0,"\ufb33":0}'],
])('the canonical form of %s', (text, expected) => {
  expect(canonical(ExactJson.parse(text))).toBe(expected);
});

test('a patch leads from the one object to the other', () => {
  const objects = fc.dictionary(fc.constantFrom('a', 'b/c', '~', '$', ''), values);
  fc.assert(
    fc.property(objects, objects, (before, after) => {
      const patched = JSON.parse(JSON.stringify(before));
      const errors = applyPatch(
        patched,
        JSON.parse(stringify(jsonPatch(ExactJson.of(before), ExactJson.of(after)))),
      );
      expect(errors.filter(Boolean)).toEqual([]);
      expect(canonical(ExactJson.of(patched))).toBe(canonical(ExactJson.of(after)));
    }),
    SEEDED,
  );
});

test('a patch keeps big numbers and awkward keys', () => {
  const patch = jsonPatch(
    ExactJson.parse('{"__proto__":{"n":9007199254740992}}'),
    ExactJson.parse('{"__proto__":{"n":9007199254740993}}'),
  );
  expect(stringify(patch)).toBe('[{"op":"replace","path":"/__proto__/n","value":9007199254740993}]');
});

import fc from 'fast-check';
import { ExactJson, parseJson, stringifyJson } from './json.js';

test.each([
  ['9007199254740991', 9007199254740991],
  ['9007199254740993', 9007199254740993n],
  ['-9007199254740993', -9007199254740993n],
  ['0.30000000000000004', 0.30000000000000004],
  ['1.000000000000000000', 1],
  ['1e308', 1e308],
  ['1e400', new ExactJson('1e400')],
  ['1E-400', new ExactJson('1E-400')],
  ['900719925.4740993001', new ExactJson('900719925.4740993001')],
  ['": 9007199254740993"', ': 9007199254740993'],
])('%s is read without rounding, wherever it stands', (text, value) => {
  expect(parseJson(text)).toEqual(value);
  expect(parseJson(`{"a":\n ${text}}`)).toEqual({ a: value });
  expect(parseJson(`[0,${text}]`)).toEqual([0, value]);
});

test('a bigint changes nothing in how the rest is written', () => {
  const rest = fc.oneof(fc.jsonValue(), fc.date(), fc.constant([undefined, { f: () => 1 }]));
  fc.assert(
    fc.property(rest, fc.bigInt(), (value, big) => {
      expect(stringifyJson([value, big])).toBe(`[${JSON.stringify(value)},${big}]`);
    }),
    { seed: 1 },
  );
});

test('__proto__ stays a key', () => {
  const text = '{"__proto__":{"n":18446744073709551617}}';
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test.each([NaN, Infinity, new Map([[1, 2]]), new Set([1])])('%p is refused, not dropped', (amount) => {
  expect(() => stringifyJson({ amount })).toThrow(/JSON cannot hold .* in "amount"/);
});

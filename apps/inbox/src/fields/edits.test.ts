import { ExactJson } from '@countersign/contracts/json';
import { readEdits, withLineBreaksOf } from './edits.js';

function edit(type, before, typed, required = false) {
  const field = { name: 'x', label: 'X', type, editable: true, readonly: false, required };
  const { changes, problems } = readEdits(
    [field],
    ExactJson.parse(`{"x":${before}}`),
    new Map([['x', typed]]),
  );
  return problems.get('x') ?? changes.get('x')?.text;
}

test.each([
  ['number', '1', ' 9007199254740993\u00a0', '9007199254740993'],
  ['number', '1', '', 'null'],
  ['number', '1.50', '1.5', undefined],
  ['json', '{"a":1,"b":2}', '{\r\n"b": 2, "a": 1}', undefined],
  ['json', '{"a":1}', '{"a": 12345678901234567890}', '{"a": 12345678901234567890}'],
  ['text', '"a"', ' 12 ', '" 12 "'],
  ['boolean', 'true', 'false', 'false'],
  ['text', '5', '6', '6'],
])('a %s field holding %s, typed as %j, gives %s', (type, before, typed, expected) => {
  expect(edit(type, before, typed)).toBe(expected);
});

test.each([
  ['number', '1,234', /no other separator/],
  ['number', '0x10', /Write a number/],
  ['json', '{"a":1,"a":2}', /appears twice/],
  ['json', '{a:1}', /not valid JSON/],
  ['date', '01/02/2027', /2027-01-31/],
  ['url', 'example.com', /whole address/],
  ['number', ' ', /Fill this in/],
])('a required %s field typed as %j is refused', (type, typed, message) => {
  expect(edit(type, 'null', typed, true)).toMatch(message);
});

test('an edit keeps the line breaks that the agent used', () => {
  expect(withLineBreaksOf('a\r\nb', 'a\nc\nd')).toBe('a\r\nc\r\nd');
  expect(withLineBreaksOf('a\nb', 'a\nc')).toBe('a\nc');
});

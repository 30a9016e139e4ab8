import { time } from './rules.js';

// Callers read a valid time with Date.parse.
test.each([
  ['2030-01-31', '2030-01-31T00:00:00.000Z'],
  ['2030-01-31T09:00:00Z', '2030-01-31T09:00:00.000Z'],
  ['2030-01-31T09:00:00+0530', '2030-01-31T03:30:00.000Z'],
  ['2030-01-31 09:00:00.123456-08:00', '2030-01-31T17:00:00.123Z'],
  ['2030-01-02 09:00+0100', '2030-01-02T08:00:00.000Z'],
])('the time %s is %s', (text, instant) => {
  expect([time.accepts(text), new Date(text).toISOString()]).toEqual([true, instant]);
});

test.each([
  '2030-01-31T09:00:00',
  '2030-01-31 09:00',
  '2030-02-30',
  '01/02/2030',
  '9999-12-31T23:59:59-01:00',
])('%s is not a time', (text) => expect(time.accepts(text)).toBe(false));

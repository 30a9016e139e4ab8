import { csvRow } from './csv.js';

test.each([
  ['plain, with a comma', '"plain, with a comma"'],
  ['say "no"', '"say ""no"""'],
  ['a-b=c', '"a-b=c"'],
  ['=1+1', `"'=1+1"`],
  ['+1', `"'+1"`],
  ['-1', `"'-1"`],
  ['@SUM(A1)', `"'@SUM(A1)"`],
  ['＝1', `"'＝1"`],
  ['  =1', `"'  =1"`],
  ['a;=1;"@b', `"a;'=1;'""@b"`],
  ['a\t+1\n=2', `"a\t'+1\n'=2"`],
  [`${' '.repeat(70)}=1`, `"'${' '.repeat(70)}=1"`],
])('the cell %j is written %j', (cell, written) => {
  expect(csvRow([cell])).toBe(`${written}\r\n`);
});

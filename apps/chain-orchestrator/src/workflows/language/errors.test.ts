import fc from 'fast-check';
import { compileWorkflow, LIMITS } from './index.js';
import { call, example, gated, workflow } from './sources.fixture.js';

// ▸ marks where the one error has to point.
test.each([
  ['▸thn call "webhook_call"', 'Expected `then`, but found `thn`. Did you mean `then`?'],
  ['then ▸Call "x"', 'Expected `call`, `ask`, `end` or `continue`, but found `Call`. Did you mean `call`?'],
  ['then call "webhook_call" ▸workunit (minimum_reviews=0)', 'Did you mean `work_unit`?'],
  ['then ask▸', 'Expected text in double quotes, but the workflow ends here.'],
  [call('minimum_reviews=1 ▸maximum_reviews=2'), 'Expected `,` or `)`'],
  [call('minimum_reviews=1, minimum_confidence=0,▸8'), 'Expected a name or `)`'],
  [call('minimum_reviews=1, minimum_confidence=▸.8'), 'numbers like 0.8'],
  [gated('payload {▸a: 1}'), 'Expected text in double quotes or `}`'],
  [gated('until state rounds ▸= 3'), 'Expected a comparison'],
  [gated('until state rounds > 3 ▸&& reviews > 2'), '`and` or `or`'],
  ['then ask ▸“Ship it?”', 'curly quote'],
  ['then ask "Ship it?▸” (priority="high")', 'curly quote'],
  ["then ask ▸'Ship it?'", 'single quotes'],
  ['then ask ▸"Ship it?\n', 'closing double quote'],
  ['then ask ▸"caf\uFFFD?"', 'Save the file as UTF-8'],
  ['then ask "😀" ▸\u200B', 'invisible character (U+200B)'],
  ['then ask ▸"a\\u0000"', 'one line of text'],
  ['then call ▸"email" work_unit (minimum_reviews=0)', '"webhook_call"'],
  ['then ▸call "webhook_call"', 'Expected a `work_unit` clause'],
  ['then call "webhook_call" (url_key=▸"secret") work_unit (minimum_reviews=0)', 'passphrase'],
  ['then call "webhook_call" ▸work_unit (maximum_reviews=3)', 'Expected `minimum_reviews`'],
  [
    'then call "webhook_call" ▸work_unit (minimum_reviews=4, maximum_reviews=3)',
    'is above maximum_reviews=3',
  ],
  [call('▸min_reviews=2'), 'Did you mean `minimum_reviews`?'],
  [call('minimum_reviews=2, ▸constructor=1'), 'Unknown work_unit key'],
  [call('minimum_reviews=2, ▸minimum_reviews=3'), 'given twice'],
  [call('minimum_reviews=▸1.5'), 'a whole number from 0 to 50'],
  [call('minimum_reviews=▸"2"'), 'a whole number from 0 to 50'],
  ...['1', '80', '-0.1', '0.99999999999999999999'].map((value) => [
    call(`minimum_reviews=2, minimum_confidence=▸${value}`),
    'from 0 to below 1',
  ]),
  [call('minimum_reviews=2, reviewer_competency_names=▸"editorial"'), 'a list'],
  [call('minimum_reviews=2, reviewer_competency_names=["a", ▸"a"]'), 'listed twice'],
  [gated('payload {"a": 1, ▸"\\u0061": 2}'), 'given twice'],
  [gated('deadline ▸0 seconds'), 'from 1 second to 365 days'],
  [gated('deadline 2 ▸huors'), 'Did you mean `hours`?'],
  [gated('deadline 1 day ▸deadline 2 days'), 'already has `deadline`'],
  [gated('until state ▸result_redy == true'), 'Did you mean `result_ready`?'],
  [gated('until state verdict ▸> "no"'), 'is not a number'],
  [gated('until state result_ready == ▸"true"'), 'true or false'],
  [gated('until state result_ready == true or ▸rounds > 5'), '`rounds > 5` can never hold'],
  [gated('until state ▸confidence >= 1'), 'can never hold'],
  [gated('▸until state yes_answers >= 3 and no_answers >= 3'), 'can never hold with'],
  [gated('▸until state result_ready == false'), 'could never pass'],
  [gated('▸until state confidence < 0.8'), 'could never pass'],
  [gated('▸until state reviews >= 1'), 'would always halt'],
  [call('minimum_reviews=0', 'until state ▸reviews >= 1'), 'ungated'],
  [call('minimum_reviews=0', '▸on no { then continue }'), 'nobody reviews'],
  [gated('until state verdict == "yes" ▸on no { then continue }'), 'never holds for work resolved as no'],
  [gated('▸on timeout { then continue }'), 'no `deadline`'],
  [gated('on no { then continue } ▸on no { then end halted }'), 'already has one'],
  [gated('on ▸halted { then continue }'), 'Did you mean `halt`?'],
  [gated('on no { then ask "Sure?" ▸}'), 'say how it ends'],
  [gated('on no { then end ▸reject }'), 'Did you mean `rejected`?'],
  [gated('on no { then continue then ▸ask "Sure?" }'), 'can never run'],
  ['then ask "a" ▸on halt { then continue }', 'does not halt'],
  ['then ask "a" ▸work_unit (minimum_reviews=2)', 'belongs to a call'],
  ['then ▸ask "a" (judges_work=true)', 'no work to judge'],
  ['then ask "a" ▸then continue', 'end of a branch'],
  ['▸then end completed', 'start with'],
  ['then ask "a" as "x" on no { then ask "b" as ▸"x" then continue }', 'Another step is named `x`'],
])('%s', (marked, message) => {
  expect(compileWorkflow(workflow(marked.replace('▸', '')))).toEqual({
    errors: [{ line: 2, column: [...marked].indexOf('▸') + 1, message: expect.stringContaining(message) }],
  });
});

test('faults of meaning come together and in order, whatever ends the lines', () => {
  const { errors } = compileWorkflow('\uFEFFnew workflow "a b" v0\r\n\tthen ask ""\rthen end over');
  expect(errors.map(({ line, column }) => `${line}:${column}`)).toEqual(['1:14', '1:20', '2:11', '3:10']);
});

test.each([
  ['256 KiB', '#'.repeat(LIMITS.sourceBytes)],
  ['32 deep', gated(`payload {"a": ${'['.repeat(100_000)}`)],
  ['32 deep', gated(`until state ${'('.repeat(100_000)}`)],
  ['at most 1000', `${call('minimum_reviews=50')}\n`.repeat(21)],
  ['100 steps', 'then ask "a"\n'.repeat(LIMITS.steps + 1)],
  ['10 comparisons', gated(`until state ${'rounds != 2 and '.repeat(10_000)} rounds > 1`)],
])('past the limit of %s, the error names it', (limit, body) => {
  expect(compileWorkflow(workflow(body)).errors.map(({ message }) => message)).toEqual([
    expect.stringContaining(limit),
  ]);
});

test('any edit of a workflow gives located errors or a sound table, and never a throw', () => {
  const sources = ['reviewed-publish', 'escalating-release', 'cautious-migration'].map((name) =>
    example(name).match(/"[^"]*"|[\w.]+|\s+|./g),
  );
  const piece = fc.oneof(
    fc.constantFrom(...sources.flat(), '', '-0', '1e999', 'null'),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), piece), { minLength: 1, maxLength: 3 });
  let accepted = 0;
  fc.assert(
    fc.property(fc.constantFrom(...sources), edits, (original, changes) => {
      const source = changes
        .reduce((pieces, [at, cut, put]) => pieces.toSpliced(at % pieces.length, cut, put), original)
        .join('');
      const { errors, definition } = compileWorkflow(source);
      if (errors) {
        expect(errors[0].column).toBeLessThanOrEqual(source.split(/\r\n?|\n/)[errors[0].line - 1].length + 1);
        return;
      }
      accepted++;
      expect(JSON.parse(JSON.stringify(definition))).toEqual(definition);
      // Every step is led to by an earlier one, and nothing leads back or nowhere.
      const awaited = new Set([definition.start]);
      for (const { id, next, payloadJson } of Object.values(definition.steps)) {
        expect(awaited.delete(id)).toBe(true);
        expect(() => JSON.parse(payloadJson)).not.toThrow();
        for (const successor of Object.values(next)) if (successor.step) awaited.add(successor.step);
      }
      expect([...awaited]).toEqual([]);
    }),
    { seed: 5, numRuns: 5000 },
  );
  expect(accepted).toBeGreaterThan(100);
});

import { call, definitionOf, example, gated, readProjectFile, workflow } from './sources.fixture.js';

const DEFAULTS = {
  no: { end: 'rejected' },
  halt: { end: 'halted' },
  timeout: { end: 'failed' },
  failure: { end: 'failed' },
};
const firstStep = (body) => definitionOf(workflow(body)).steps['thens[0]'];

test('the smallest reviewed workflow', () => {
  expect(definitionOf(example('reviewed-publish'))).toEqual({
    name: 'reviewed_publish',
    version: 1,
    inputs: [
      { key: 'url', kind: 'url' },
      { key: 'reviewer_url', kind: 'url' },
      { key: 'secret', kind: 'passphrase' },
    ],
    start: 'thens[0]',
    steps: {
      'thens[0]': {
        id: 'thens[0]',
        kind: 'call',
        name: 'draft',
        payloadJson: '{}',
        deadlineMs: null,
        urlKey: 'url',
        workUnitName: null,
        producerCompetencies: ['writing'],
        gate: {
          reviewerUrlKey: 'reviewer_url',
          minimumReviews: 2,
          maximumReviews: 5,
          minimumConfidence: 0.8,
          reviewerCompetencies: ['editorial'],
          until: { field: 'result_ready', operator: '==', value: true },
        },
        next: { yes: { end: 'completed' }, ...DEFAULTS },
      },
    },
  });
});

test('branches become rows of one table', () => {
  const { steps, inputs } = definitionOf(example('escalating-release'));
  expect(Object.values(steps).map(({ id, next }) => [id, next])).toEqual([
    [
      'thens[0]',
      {
        ...DEFAULTS,
        yes: { step: 'thens[1]' },
        no: { step: 'thens[0].on_no[0]' },
        halt: { step: 'thens[0].on_halt[0]' },
      },
    ],
    ['thens[0].on_no[0]', { ...DEFAULTS, yes: { end: 'rejected' } }],
    ['thens[0].on_halt[0]', { ...DEFAULTS, yes: { step: 'thens[1]' }, timeout: { end: 'halted' } }],
    ['thens[1]', { ...DEFAULTS, yes: { end: 'completed' } }],
  ]);
  expect(inputs.map(({ key }) => key)).toEqual([
    'writer_url',
    'reviewer_url',
    'notify_url',
    'publish_url',
    'secret',
  ]);
  expect(steps['thens[0].on_halt[0]']).toMatchObject({
    priority: 'high',
    deadlineMs: 172_800_000,
    judges: 'thens[0]',
  });
});

test('a nested continue goes on after the step that owns its branch', () => {
  expect(
    definitionOf(example('cautious-migration')).steps['thens[0].on_halt[0].on_timeout[0]'],
  ).toMatchObject({
    judges: 'thens[0]',
    next: { yes: { step: 'thens[1]' } },
  });
});

test.each([
  ['the author opts out', 'on halt { then ask "Retry?" (judges_work=false) then continue }'],
  ['other work was reviewed since', `on no { ${gated('')} then ask "Good?" then continue }`],
  ['the call failed', 'on failure { then ask "Go on?" then continue }'],
])("a person's decision is not the work's outcome when %s", (_, branch) => {
  const { steps } = definitionOf(workflow(gated(branch)));
  expect(Object.values(steps).at(-1)).toMatchObject({ kind: 'ask', judges: null });
});

test('a payload keeps its numbers, escapes and key order', () => {
  const json = '{"z":9007199254740993,"1":[1.10,1e400,-0,null],"__proto__":{"a":"\\u0000 # // “é”"}}';
  expect(
    firstStep(call('minimum_reviews=0', `payload ${json.replaceAll(',', ', # note\n')}`)).payloadJson,
  ).toBe(json);
});

test('defaults, and what each kind of step needs as input', () => {
  expect(firstStep(call('minimum_reviews=1,')).gate).toMatchObject({
    maximumReviews: 4,
    minimumConfidence: 0.9,
  });
  const ungated = definitionOf(example('reviewed-publish').replace('minimum_reviews=2', 'minimum_reviews=0'));
  expect(ungated.steps['thens[0]'].gate).toBeNull();
  expect(ungated.inputs.map(({ key }) => key)).toEqual(['url', 'secret']);
  expect(definitionOf(workflow('then ask "Ship it?"')).inputs).toEqual([]);
});

test.each([
  ['a byte-order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['CR alone', (text) => text.replaceAll('\n', '\r')],
  ['tabs', (text) => text.replaceAll('  ', '\t')],
  ['no-break spaces', (text) => text.replaceAll('  ', '\u00A0')],
  ['comments', (text) => text.replaceAll('\n', ' // it’s "fine" {\n')],
])('%s change nothing', (_, save) => {
  const clean = example('escalating-release');
  expect(definitionOf(save(clean))).toEqual(definitionOf(clean));
});

test("the manual's workflows compile", () => {
  const shown = readProjectFile('docs/workflow-language.md').match(/^new workflow [^`]+/gm);
  expect(shown.map((source) => definitionOf(source).name)).toEqual([
    'reviewed_publish',
    'escalating_publish',
  ]);
});

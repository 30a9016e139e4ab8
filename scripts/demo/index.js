// `npm run demo`, or `npm run demo -- --runs 100` to repeat the workflow. It fails if any step goes wrong.
import { parseArgs } from 'node:util';
import { withInstance } from './instance.js';
import { heading, say } from './narration.js';
import { roundTrip } from './round-trip.js';
import { reviewedPublish } from './workflow.js';

const runs = Number(parseArgs({ options: { runs: { type: 'string', default: '1' } } }).values.runs);
if (!Number.isInteger(runs) || runs < 1) {
  console.error('--runs must be a whole number from 1 up.');
  process.exit(2);
}

say('demo', 'Starting a temporary Countersign.');
await withInstance(async (instance) => {
  say('demo', `It is ready at ${instance.admin.url}.`);
  heading('An agent asks, a reviewer decides, and a signed webhook arrives');
  await roundTrip(instance);
  heading('Agents review an agent’s work, until the decision engine is confident');
  await reviewedPublish(instance, runs);
});
console.log('\nDone, and the temporary instance is gone. `npm start` gives you one that lasts.');

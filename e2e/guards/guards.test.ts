import { mailbox } from '../people/mailbox.js';
import { deployed, Receiver } from '../support/index.js';
import { accessSuite } from './access.js';
import { badInputSuite } from './bad-input.js';
import { Contract } from './contract.js';
import { openApiSuite } from './openapi.js';
import { secretsSuite } from './secrets.js';
import type { Stage } from './world.js';

const [mail, hook, collector] = await Promise.all([
  mailbox(),
  new Receiver().start(),
  new Receiver().start(),
]);
collector.answerWith(200, {}, '{}');

// The suites share one deployment, as separate services so that there is a database and a broker to search.
const deployment = deployed('services', {
  services: ['review-api', 'delivery-worker', 'chain-orchestrator', 'decision-engine'],
  env: {
    SMTP_URL: mail.url,
    COUNTERSIGN_LOG_LEVEL: 'debug',
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '200',
    // Only requests that bring a trace are traced, which the search for secrets does.
    OTEL_TRACES_SAMPLER: 'parentbased_always_off',
  },
});
const stage = { deployment, hook, mail } as Stage;

beforeAll(async () => {
  stage.contract = new Contract((await deployment.operator.call('GET', '/openapi.json')).text);
});
afterAll(() => [hook, collector].forEach((receiver) => receiver.stop()));

describe('secrets', () => secretsSuite(stage, collector));
describe('access', () => accessSuite(stage));
describe('OpenAPI', () => openApiSuite(stage));
describe('bad input', () => badInputSuite(stage));

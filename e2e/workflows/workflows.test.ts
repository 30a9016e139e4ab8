// The cases are in files of their own, and are gathered here to share one deployment in each mode.
import { inBothModes, Receiver } from '../support/index.js';
import { asking } from './asking.js';
import { calling } from './calling.js';
import { judging } from './judging.js';
import { keeping } from './keeping.js';
import { registering } from './registering.js';
import { reviewing } from './reviewing.js';
import { waiting } from './waiting.js';

const collector = await new Receiver().start();
afterAll(() => collector.stop());

const env = {
  COUNTERSIGN_LOG_LEVEL: 'debug',
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: collector.url,
  OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  OTEL_BSP_SCHEDULE_DELAY: '500',
};

inBothModes(
  {
    services: ['review-api', 'delivery-worker', 'chain-orchestrator', 'decision-engine', 'decision-engine'],
    env,
  },
  (deployment) => {
    describe('registering and starting', () => registering(deployment));
    describe('calls and callbacks', () => calling(deployment));
    describe('review rounds', () => reviewing(deployment));
    describe('people', () => asking(deployment));
    describe('what is kept', () => keeping(deployment, collector));
    describe('the decision engine', () => judging(deployment));
    describe('time and restarts', () => waiting(deployment));
  },
);

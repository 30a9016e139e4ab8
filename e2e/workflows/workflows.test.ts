// The cases are in files of their own, and are gathered here to share one deployment in each mode.
import { inBothModes } from '../support/index.js';
import { calling } from './calling.js';
import { registering } from './registering.js';

inBothModes(
  { services: ['review-api', 'delivery-worker', 'chain-orchestrator', 'decision-engine'] },
  (deployment) => {
    describe('registering and starting', () => registering(deployment));
    describe('calls and callbacks', () => calling(deployment));
  },
);

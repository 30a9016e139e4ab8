// The cases are in files of their own, and are gathered here to share one deployment in each mode.
import { inBothModes } from '../support/index.js';
import { erasing } from './erasing.js';
import { proving } from './proving.js';
import { sealing } from './sealing.js';
import { searching } from './searching.js';

inBothModes({}, (deployment) => {
  describe('searching and reading the past', () => searching(deployment));
  describe('exports and proofs', () => proving(deployment));
  describe('erasure', () => erasing(deployment));
  // These reach into the database, which the embedded one does not allow.
  if (deployment.mode === 'services') describe('sealing', () => sealing(deployment));
});

import { defineService } from '@countersign/runtime';
import { agents } from './agents/index.js';
import { learning } from './learning/index.js';
import { workUnits } from './work-units/index.js';

export { type Mismatch, VerdictCheck } from './replay/verdict-check.js';

export const decisionEngine = defineService('decision-engine', [learning, agents, workUnits]);

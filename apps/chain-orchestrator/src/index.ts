import { defineService } from '@countersign/runtime';
import { chains } from './chains/index.js';
import { workflows } from './workflows/index.js';

export * from './workflows/language/index.js';

export const chainOrchestrator = defineService('chain-orchestrator', [chains, workflows]);

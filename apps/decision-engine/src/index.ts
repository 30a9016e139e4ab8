import { defineService } from '@countersign/runtime';

export const decisionEngine = defineService('decision-engine', []);

export { DEFAULT_LIMITS, type Limits } from './limits.js';
export { DecisionModel, MODEL_VERSION, type Snapshot } from './model.js';
export { decideRound, type Requirements } from './round.js';
export type * from './types.js';

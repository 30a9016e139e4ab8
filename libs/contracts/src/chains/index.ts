export * from './chain-events.js';
export * from './chain-run.js';
export * from './chain.dto.js';
export * from './conditions.js';
export * from './presentation.js';

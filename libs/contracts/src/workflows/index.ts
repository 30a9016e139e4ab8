export * from './agent.js';
export * from './engine-resources.js';
export * from './gate.js';
export * from './run-events.js';
export * from './run-resources.js';
export * from './work-unit-events.js';
export * from './workflow-messages.js';
export * from './workflow.dto.js';

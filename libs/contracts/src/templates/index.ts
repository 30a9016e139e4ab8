export * from './policy.js';
export * from './template-events.js';
export * from './template.dto.js';

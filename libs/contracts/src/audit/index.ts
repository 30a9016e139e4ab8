export * from './audit-events.js';
export * from './audit.dto.js';
export * from './export-format.js';
export * from './history.js';

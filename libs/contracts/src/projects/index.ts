export * from './access.js';
export * from './project.dto.js';
export * from './project.js';

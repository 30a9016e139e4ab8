export * from './canonical.js';
export * from './exact-json.js';

export { eventually } from '@countersign/testing';
export * from './api.js';
export * from './deployment.js';
export * from './event-stream.js';
export * from './receiver.js';
export * from './server.js';

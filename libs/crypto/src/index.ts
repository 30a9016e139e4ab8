export * from './passwords.js';
export * from './sealing.js';
export * from './signatures.js';
export * from './tokens.js';
export * from './merkle/index.js';

export * from './aggregate.js';
export * from './message.js';
export * from './recorded.js';
export * from './upcast.js';
export * from './urgency.js';

export * from './delivery-messages.js';
export * from './delivery.dto.js';
export * from './delivery.js';

export * from './callback-v1.js';
export * from './inbox.js';
export * from './public-events.js';
export * from './review-content.js';
export * from './review-events.js';
export * from './review-terms.js';
export * from './review.dto.js';
export * from './v1.dto.js';

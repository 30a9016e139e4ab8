export * from './fields.js';
export * from './page.dto.js';
export * from './parse.js';
export * as is from './rules.js';
export type { DtoClass, Rule, Schema } from './rules.js';

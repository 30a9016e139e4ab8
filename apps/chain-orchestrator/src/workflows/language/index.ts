export { compileWorkflow, type CompileResult } from './compile.js';
export type * from './definition.js';
export { LIMITS } from './limits.js';
export type { SourceError } from './problems.js';

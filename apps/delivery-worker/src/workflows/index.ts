import type { Feature } from '@countersign/runtime';

export const workflows: Feature = { modules: [] };

import type { Feature } from '@countersign/runtime';

export const notifications: Feature = { modules: [] };

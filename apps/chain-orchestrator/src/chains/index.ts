import type { Feature } from '@countersign/runtime';

export const chains: Feature = { modules: [] };

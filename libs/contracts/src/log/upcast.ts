import type { DomainEvent } from './recorded.js';

export type Upcasters = Record<string, ((old: object) => object)[]>;

/**
 * Stored events never change. To change a type's shape, add a step here that turns the previous
 * shape into the new one; the type's version is its number of steps plus one.
 */
const UPCASTERS: Upcasters = {};

export function currentTypeVersion(type: string, upcasters = UPCASTERS): number {
  return (upcasters[type]?.length ?? 0) + 1;
}

export function upcast(type: string, typeVersion: number, data: object, upcasters = UPCASTERS): DomainEvent {
  if (typeVersion > currentTypeVersion(type, upcasters)) {
    throw new Error(`${type} version ${typeVersion} was written by a newer release. Upgrade Countersign.`);
  }
  const steps = upcasters[type]?.slice(typeVersion - 1) ?? [];
  return { type, ...steps.reduce((shape, step) => step(shape), data) };
}

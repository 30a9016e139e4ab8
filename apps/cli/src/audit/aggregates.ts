import { kindOf } from '@countersign/contracts';
import type { Aggregate, Recorded } from '@countersign/contracts';

export type AggregateFinder = (recorded: Recorded) => Aggregate;

export function aggregateFinder(aggregates: Aggregate[]): AggregateFinder {
  const byKind = new Map(aggregates.map((aggregate) => [aggregate.kind, aggregate]));
  return ({ event }) => {
    const aggregate = byKind.get(kindOf(event.type));
    if (!aggregate) throw new Error(`${event.type} was written by a newer release. Upgrade Countersign.`);
    return aggregate;
  };
}

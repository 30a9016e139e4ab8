import { v5, v7 } from 'uuid';

let lastTime = 0;
let sequence = 0;

/** A UUID version 7 for this instant. Ids made in one millisecond keep their order. */
export function newId(now: number): string {
  sequence = now === lastTime ? sequence + 1 : 0;
  lastTime = now;
  return v7({ msecs: now, seq: sequence });
}

/** The id of a stream that a project has only one of under this name, so that racing creators conflict. */
export function namedId(projectId: string, name: string): string {
  return v5(name, projectId);
}

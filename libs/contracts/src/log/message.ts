import type { Actor } from './recorded.js';

/** Names a command or query that one service answers for another, with the types of both ends. */
export type Message<In, Out> = string & { readonly __types?: (input: In) => Out };

export function message<In, Out>(name: string): Message<In, Out> {
  return name;
}

/** The gateway has already authorised the actor. Inputs carry references, never content or secrets. */
export interface Asked<In> {
  projectId: string;
  actor: Actor;
  input: In;
}

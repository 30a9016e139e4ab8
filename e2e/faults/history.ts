/** What the clients saw, from outside. */
export class History {
  /** Creates that were acknowledged. */
  reviews: string[] = [];
  chains: { id: string; expected: 'completed' | 'rejected' }[] = [];
  workflows: string[] = [];
  /** Decisions and cancellations that were acknowledged. */
  answers: { reviewId: string; outcome: string }[] = [];
  /** Every request that reached a receiver. `about` is a review's or a chain run's id, or a workflow's round. */
  calls: { id: string; about: string; outcome?: string; digest: string; accepted: boolean }[] = [];
  /** The frame ids that each stream reader got, across its reconnections. */
  readers: { from: number; ids: number[] }[] = [];
  /** Answers that no fault excuses, such as a 500. */
  surprises: string[] = [];
}

export interface LoggedEvent {
  position: number;
  stream: string;
  type: string;
  /** Of a review's or a workflow run's ending. */
  outcome: string | null;
  /** For `review.opened`: who asked for it. */
  origin: 'agent' | 'chain' | 'system' | null;
}

export interface Evidence extends History {
  log: LoggedEvent[];
  parked: string[];
  /** Error lines in the services' logs, and processes that died by themselves. */
  errors: string[];
  audit: { verified: boolean; output: string };
}

import { sameJson } from '../shared.js';
import { hasCode } from '../transport/errors.js';
import { ExactJson, stringifyJson } from '../transport/json.js';
import { Listing, path } from '../transport/transport.js';
import type { CallOptions, Page } from '../transport/transport.js';
import type { Answer, Payload, Review, ReviewQuery, ReviewRequest, ReviewVersion } from './types.js';

export class Reviews extends Listing<Review, ReviewQuery> {
  protected readonly route = '/reviews';

  /** Submits, and returns at once. */
  create<T extends object = Payload>(request: ReviewRequest<T>, options?: CallOptions): Promise<Review<T>> {
    return this.transport.postOnce(this.route, request, options);
  }

  get<T extends object = Payload>(id: string, options?: CallOptions): Promise<Review<T>> {
    return this.transport.request('GET', path`/reviews/${id}`, options);
  }

  versions(id: string, options?: CallOptions): Promise<Page<ReviewVersion>> {
    return this.transport.request('GET', path`/reviews/${id}/versions`, options);
  }

  /** Answers a request for changes. `version` is the review's `current_version`. */
  async resubmit<T extends object = Payload>(
    id: string,
    body: { payload: T | ExactJson; version: number },
    options?: CallOptions,
  ): Promise<Review<T>> {
    try {
      return await this.transport.request('PUT', path`/reviews/${id}`, {
        ...options,
        body,
        repeatable: true,
      });
    } catch (error) {
      if (!hasCode(error, 'not_awaiting_changes') && !hasCode(error, 'version_mismatch')) throw error;
      // An earlier attempt may have succeeded and lost its response.
      const next = (await this.versions(id, options)).items.find(
        ({ version }) => version === body.version + 1,
      );
      const exact = (value: unknown): ExactJson => new ExactJson(stringifyJson(value));
      if (!next || !sameJson(exact(next.payload), exact(body.payload))) throw error;
      return this.get(id, options);
    }
  }

  cancel(id: string, options?: CallOptions): Promise<Review> {
    return this.transport.request('POST', path`/reviews/${id}/cancel`, { ...options, repeatable: true });
  }

  /** Claims an approval. Of all the workers that try, one succeeds; the rest get `already_redeemed`. */
  redeem(
    id: string,
    claim: { approved_digest?: string; idempotency_key?: string } = {},
    options?: CallOptions,
  ): Promise<Review> {
    return this.transport.postOnce(path`/reviews/${id}/redeem`, claim, options);
  }

  decide(
    id: string,
    body: Answer & { decision: 'approved' | 'rejected' },
    options?: CallOptions,
  ): Promise<Review> {
    return this.transport.request('POST', path`/reviews/${id}/decide`, { ...options, body });
  }

  requestChanges(id: string, body: Answer & { feedback: string }, options?: CallOptions): Promise<Review> {
    return this.transport.request('POST', path`/reviews/${id}/retry`, { ...options, body });
  }

  /** Takes one of the template's own actions. */
  act(id: string, body: Answer & { action_id: string }, options?: CallOptions): Promise<Review> {
    return this.transport.request('POST', path`/reviews/${id}/action`, { ...options, body });
  }
}

import { found } from '@countersign/contracts';
import type { ContentRef } from '@countersign/contracts';
import { EventStore } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { WorkflowDefinition } from '../language/index.js';
import { workflowAggregate } from './workflow.js';

/** All that a run needs to know of its workflow. */
export interface Plan extends WorkflowDefinition {
  id: string;
  payloads: Record<string, ContentRef>;
}

/** A version never changes, so the cache never goes stale. */
@Injectable()
export class Plans {
  private readonly recent = new LRUCache<string, Plan>({ max: 200 });

  constructor(private readonly store: EventStore) {}

  async of(projectId: string, id: string): Promise<Plan> {
    const key = `${projectId}/${id}`;
    const plan = this.recent.get(key) ?? (await this.read(projectId, id));
    this.recent.set(key, plan);
    return plan;
  }

  private async read(projectId: string, id: string): Promise<Plan> {
    const { definition, payloads } = found(
      await this.store.views.state(workflowAggregate, projectId, id),
      'workflow',
    );
    const { text } = found(await this.store.vault.read(definition), 'workflow');
    return { ...(JSON.parse(text) as WorkflowDefinition), id, payloads };
  }
}

import { accepted, ExactJson, RefusalError, stringify, workflowMessages } from '@countersign/contracts';
import type {
  Registered,
  StartWorkflowRunDto,
  WorkflowResource,
  WorkflowRunResource,
} from '@countersign/contracts';
import { hmac, passphraseFingerprint, Sealer } from '@countersign/crypto';
import { EventStore } from '@countersign/event-store';
import type { Unit } from '@countersign/event-store';
import { ServiceClient } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Projects, sealDestination } from '../projects/projects.js';
import { TemplateCatalog } from '../templates/template-catalog.js';
import { unlessAskable } from './question.js';
import { readRunInput } from './run-input.js';

/** Stores content and seals secrets, so that what crosses the broker to the orchestrator is only references. */
@Injectable()
export class WorkflowIntake {
  private readonly digestKey: Buffer;

  constructor(
    private readonly store: EventStore,
    private readonly client: ServiceClient,
    private readonly projects: Projects,
    private readonly catalog: TemplateCatalog,
    sealer: Sealer,
  ) {
    this.digestKey = sealer.derive('workflow run digests');
  }

  register(caller: Caller, source: string): Promise<Registered<WorkflowResource>> {
    return this.handOver(
      caller,
      (unit, id) => ({ id, source: unit.putContent(id, ExactJson.of(source)) }),
      (stored) => this.client.ask(workflowMessages.register, caller, stored),
    );
  }

  async start(
    caller: Caller,
    name: string,
    request: StartWorkflowRunDto,
  ): Promise<Registered<WorkflowRunResource>> {
    const { projectId } = caller;
    const { version, idempotency_key: key } = request;
    const { resource: workflow } = await this.client.ask(workflowMessages.get, caller, { name, version });
    const values = accepted(readRunInput(workflow.inputs, request.input));
    const urls = values.filter(({ kind }) => kind === 'url');
    const passphrase = values.find(({ kind }) => kind === 'passphrase')?.value;
    await Promise.all(
      urls.map((url) => this.projects.checkCallback(projectId, url.value, `input.${url.key}`)),
    );
    // Better now than days later, when the step is reached.
    for (const slug of workflow.templates) {
      accepted(unlessAskable(slug, (await this.catalog.find(projectId, slug, true))?.state.definition));
    }
    const digest = (value: unknown): string => hmac(this.digestKey, stringify([projectId, value]), 'base64');
    const idempotency =
      key === undefined ? undefined : { key: digest(key), body: digest([name, version, values]) };

    return this.handOver(
      caller,
      (unit, id) => ({
        id,
        workflowId: workflow.id,
        input: {
          targets: Object.fromEntries(
            urls.map((url) => [url.key, sealDestination(unit, id, { url: url.value })]),
          ),
          signingKey:
            passphrase === undefined ? undefined : unit.putSecret(id, passphraseFingerprint(passphrase)),
          idempotency,
        },
      }),
      (stored) => this.client.ask(workflowMessages.start, caller, stored),
    );
  }

  /** What was stored is removed again if nothing came of it. After an outage that is unknown, so it stays. */
  private async handOver<Stored extends { id: string }, T>(
    { actor }: Caller,
    put: (unit: Unit, id: string) => Stored,
    ask: (stored: Stored) => Promise<Registered<T>>,
  ): Promise<Registered<T>> {
    const stored = await this.store.transact(actor, (unit) => put(unit, unit.newId()));
    const discard = (): Promise<void> => this.store.transact(actor, (unit) => unit.erase(stored.id));
    try {
      const result = await ask(stored);
      if (!result.created) await discard();
      return result;
    } catch (error) {
      if (error instanceof RefusalError) await discard();
      throw error;
    }
  }
}

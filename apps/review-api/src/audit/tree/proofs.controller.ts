import { ConsistencyQuery, originOf, RefusalError, refuse } from '@countersign/contracts';
import type { ConsistencyProof, Receipt } from '@countersign/contracts';
import { keyFingerprint, verifierKey } from '@countersign/crypto';
import { Controller, Get, Param } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Filter, Operation, Who } from '../../http/operation.js';
import { ReviewQueries } from '../../reviews/queries/review-queries.js';
import { Notary } from './notary.js';
import { Prover } from './prover.js';
import { Receipts } from './receipts.js';
import { Trees } from './trees.js';

@Controller('api/v1')
export class ProofsController {
  constructor(
    private readonly notary: Notary,
    private readonly trees: Trees,
    private readonly prover: Prover,
    private readonly receipts: Receipts,
    private readonly reviews: ReviewQueries,
  ) {}

  @Get('audit/key')
  @Operation('public', 'Read the public key that signs checkpoints')
  key(): object {
    const { publicKey } = this.notary;
    return {
      object: 'audit_key',
      algorithm: 'Ed25519',
      public_key: publicKey.toString('base64'),
      fingerprint: keyFingerprint(publicKey),
    };
  }

  @Get('audit/checkpoint')
  @Operation('audit:read', 'Read a signed checkpoint of the whole log, to keep')
  async checkpoint(@Who() { projectId }: Caller): Promise<object> {
    const { size, root, checkpoint } = await this.trees.current(projectId);
    const origin = originOf(projectId);
    return {
      object: 'checkpoint',
      origin,
      size,
      root: root.toString('base64'),
      checkpoint,
      verifier_key: verifierKey(origin, this.notary.publicKey),
    };
  }

  @Get('audit/consistency')
  @Operation('audit:read', 'Prove that today’s log extends an earlier checkpoint')
  async consistency(
    @Who() { projectId }: Caller,
    @Filter(ConsistencyQuery) { from }: ConsistencyQuery,
  ): Promise<ConsistencyProof> {
    const head = await this.trees.current(projectId);
    if (from > head.size) {
      const message = `The log has ${head.size} events, fewer than ${from}. The checkpoint is another project’s, or the log has lost events.`;
      throw new RefusalError(refuse('conflict', 'log_shorter_than_checkpoint', message, 'from'));
    }
    const { proof } = await this.prover.consistency(head, from);
    return {
      object: 'consistency_proof',
      from,
      public_key: this.notary.publicKey.toString('base64'),
      checkpoint: head.checkpoint,
      proof: proof.map((hash) => hash.toString('base64')),
    };
  }

  @Get('reviews/:id/receipt')
  @Operation(['reviews:read', 'audit:read'], 'Prove how a review ended')
  async receipt(@Who() caller: Caller, @Param('id') id: string): Promise<Receipt> {
    return this.receipts.of(await this.reviews.get(caller.projectId, id));
  }
}

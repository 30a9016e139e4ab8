import { originOf } from '@countersign/contracts';
import { checkpointKey, Sealer, sealExport, signCheckpoint, verifyCheckpoint } from '@countersign/crypto';
import type { CheckpointKey, TreeHead } from '@countersign/crypto';
import { Clock } from '@countersign/event-store';
import { Injectable } from '@nestjs/common';

/** Holds the installation's signing key. It is derived from the master key, so the database never has it. */
@Injectable()
export class Notary {
  private readonly key: CheckpointKey;

  constructor(
    sealer: Sealer,
    private readonly clock: Clock,
  ) {
    this.key = checkpointKey(sealer.derive('audit checkpoints'));
  }

  get publicKey(): Buffer {
    return this.key.publicKey;
  }

  sign(projectId: string, { size, root }: TreeHead): string {
    return signCheckpoint({ origin: originOf(projectId), size, root, time: this.clock.now() }, this.key);
  }

  signed(projectId: string, { size, root }: TreeHead, note: string): boolean {
    const result = verifyCheckpoint(note, this.publicKey);
    if ('refused' in result) return false;
    const { checkpoint } = result;
    return (
      checkpoint.origin === originOf(projectId) && checkpoint.size === size && checkpoint.root.equals(root)
    );
  }

  seal(digest: Buffer): string {
    return sealExport(digest, this.key);
  }
}

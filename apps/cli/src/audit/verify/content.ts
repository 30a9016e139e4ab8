import { createHash } from 'node:crypto';
import { splitRef } from '@countersign/contracts';
import type { SaltedContent } from '@countersign/contracts';

// Of fixed length, so that no part of the text can be passed off as salt.
const SALT_LENGTH = 36;

export function checkContent({ ref, salt, text }: SaltedContent): void {
  const digest = createHash('sha256')
    .update(salt + text)
    .digest('base64url');
  if (salt.length !== SALT_LENGTH || digest !== splitRef(ref).name)
    throw new Error('This content was changed: it does not have the digest that its event names.');
}

import type { ReactNode } from 'react';
import { Notice } from '../../ui/index.js';
import { Secret } from '../kit/index.js';

export interface IssuedKey {
  key: string;
  callback_signing_secret: string;
}

export function IssuedKeySecrets({ issued }: { issued: IssuedKey }): ReactNode {
  return (
    <>
      <Notice tone="warn">Copy these now. They are not shown again.</Notice>
      <Secret label="API key">{issued.key}</Secret>
      <Secret label="Signing secret for /v1 callbacks">{issued.callback_signing_secret}</Secret>
    </>
  );
}

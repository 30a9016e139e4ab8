import type { ExactJson } from '@countersign/contracts/json';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { prettyJson } from './json.js';
import { Text } from './text.js';

export function JsonView({ value }: { value: ExactJson }): ReactNode {
  const text = useMemo(() => prettyJson(value), [value]);
  return (
    <div className="prose json">
      <Text>{text}</Text>
    </div>
  );
}

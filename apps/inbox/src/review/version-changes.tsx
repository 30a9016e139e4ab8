import { EMPTY_OBJECT } from '@countersign/contracts/json';
import type { ExactJson } from '@countersign/contracts/json';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/index.js';
import { prettyJson, stringOf } from '../content/json.js';
import { Text } from '../content/text.js';
import { WordDiff } from '../content/word-diff.js';
import { withExtraKeys } from '../fields/field-list.js';
import { Section } from '../shell/page.js';
import { Loaded } from '../ui/index.js';
import type { Review } from './review.js';

/** Two strings are compared as text, and anything else as JSON, so that "5" differs from 5. */
function comparable(values: (ExactJson | undefined)[]): string[] {
  const asText = values.every((value) => value?.kind === 'string');
  return values.map((value) => (value ? (asText ? (stringOf(value) as string) : prettyJson(value)) : ''));
}

export function VersionChanges({ review, since }: { review: Review; since: number }): ReactNode {
  const { id, current_version, payload = EMPTY_OBJECT } = review;
  const earlier = useQuery({
    queryKey: ['version', id, since],
    queryFn: async ({ signal }) => {
      const versions = (await api.exact(`/reviews/${id}/versions`, {}, signal)).members.get('items');
      return versions?.items.at(-since)?.members.get('payload') ?? EMPTY_OBJECT;
    },
  });
  return (
    <div className="card">
      <Section title={`What changed from version ${since} to ${current_version}`}>
        <Loaded query={earlier}>
          {(old) => {
            const rows = withExtraKeys(review.template_fields, payload, old).flatMap(({ name, label }) => {
              const [before = '', after = ''] = comparable([
                old.members.get(name),
                payload.members.get(name),
              ]);
              if (before === after) return [];
              return (
                <div key={name}>
                  <p className="field-label">
                    <Text>{label}</Text>
                  </p>
                  <WordDiff before={before} after={after} />
                </div>
              );
            });
            return rows.length > 0 ? (
              rows
            ) : (
              <p className="muted">Nothing: the agent sent the same content again.</p>
            );
          }}
        </Loaded>
      </Section>
    </div>
  );
}

import { invalidFields, is } from '@countersign/contracts';
import type { ExactJson, Problem, Refused, Rule, WorkflowInput } from '@countersign/contracts';

const MIN_PASSPHRASE_BYTES = 32;

const RULES: Record<WorkflowInput['kind'], Pick<Rule, 'expects' | 'accepts'>> = {
  url: is.url,
  passphrase: {
    expects: `a passphrase of at least ${MIN_PASSPHRASE_BYTES} bytes, such as the output of: openssl rand -hex 32`,
    accepts: (value) => typeof value === 'string' && Buffer.byteLength(value) >= MIN_PASSPHRASE_BYTES,
  },
};

export type InputValue = WorkflowInput & { value: string };

/** Takes from a run's input what its workflow needs, and nothing else. */
export function readRunInput(wanted: WorkflowInput[], input: ExactJson | undefined): InputValue[] | Refused {
  const problems: Problem[] = [];
  const values = wanted.map(({ key, kind }) => {
    const value = input?.members.get(key)?.approximate;
    const path = `input.${key}`;
    const { expects, accepts } = RULES[kind];
    if (value == null)
      problems.push({ path, code: 'required', message: `${path} is required: send ${expects}.` });
    else if (!accepts(value))
      problems.push({ path, code: 'invalid', message: `${path} must be ${expects}.` });
    return { key, kind, value: value as string };
  });
  return problems.length > 0 ? invalidFields(problems.slice(0, 10)) : values;
}

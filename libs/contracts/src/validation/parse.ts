import { validateSync } from 'class-validator';
import { distance } from 'fastest-levenshtein';
import { EMPTY_OBJECT, ExactJson, JsonRuleError } from '../json/exact-json.js';
import { LIMITS } from '../limits.js';
import { invalidField, invalidFields, isRefused, refuse } from '../refusal.js';
import type { Problem, Refused } from '../refusal.js';
import { fieldsOf } from './fields.js';
import type { DtoClass, Rule } from './rules.js';

const MAX_PROBLEMS = 10;

export function parseJson(text: string): ExactJson | Refused {
  if (text.trim() === '') return EMPTY_OBJECT;
  try {
    return ExactJson.parse(text, LIMITS.nesting);
  } catch (error) {
    if (error instanceof JsonRuleError) return refuse('unprocessable', error.code, error.message);
    return refuse('invalid', 'invalid_json', `The body is not valid JSON: ${(error as Error).message}.`);
  }
}

/** Reads a request body, whichever interface carried it. */
export function parseBody<T extends object>(
  dto: DtoClass<T>,
  body: string | ExactJson,
  prefix = '',
): T | Refused {
  const json = typeof body === 'string' ? parseJson(body) : body;
  if (isRefused(json)) return json;
  if (json.kind !== 'object') return invalidField('body', 'The body must be a JSON object.');
  const problems: Problem[] = [];
  const value = readDto(dto, json, prefix, problems);
  return problems.length > 0 ? invalidFields(problems.slice(0, MAX_PROBLEMS)) : value;
}

/** Reads a query string, where every value is text, an empty one is absent and lists use commas. */
export function parseQuery<T extends object>(
  dto: DtoClass<T>,
  query: Record<string, string | string[] | undefined>,
): T | Refused {
  const members = new Map<string, unknown>();
  for (const [name, value] of Object.entries(query)) {
    if (value) members.set(name, fromText(value, fieldsOf(dto).get(name)?.rule));
  }
  return parseBody(dto, ExactJson.of(members));
}

function fromText(value: string | string[], rule: Rule | undefined): unknown {
  if (rule?.item) return [value].flat().flatMap((part) => part.split(','));
  const isLiteral = typeof value === 'string' && /^(\d{1,16}|true|false)$/.test(value);
  if (!isLiteral || rule?.schema.type === 'string') return value;
  return value === 'true' || value === 'false' ? value === 'true' : Number(value);
}

function readDto<T extends object>(
  dto: DtoClass<T>,
  json: ExactJson,
  prefix: string,
  problems: Problem[],
): T {
  const fields = fieldsOf(dto);
  const instance = new dto();
  const values = instance as Record<string, unknown>;
  for (const [name, member] of json.members) {
    if (problems.length >= MAX_PROBLEMS) break;
    const spec = fields.get(name);
    if (!spec) problems.push(...misspelling(name, json, [...fields.keys()], prefix));
    else if (member.kind !== 'null') values[name] = readValue(spec.rule, member, prefix + name, problems);
    else if (spec.presence === 'clearable') values[name] = null;
  }
  // Each optional field is a group, so those that were not sent cost nothing. No groups would mean all of them.
  const groups = ['', ...Object.keys(values)];
  for (const { property } of validateSync(instance, { forbidUnknownValues: false, groups })) {
    const path = prefix + property;
    const expects = fields.get(property)?.rule.expects;
    problems.push(
      values[property] === undefined
        ? { path, code: 'required', message: `${path} is required: send ${expects}.` }
        : { path, code: 'invalid', message: `${path} must be ${expects}.` },
    );
  }
  return instance;
}

function readValue(rule: Rule, json: ExactJson, path: string, problems: Problem[]): unknown {
  if (rule.exact) return json;
  if (rule.dto && json.kind === 'object') return readDto(rule.dto, json, `${path}.`, problems);
  const { item } = rule;
  if (item && json.kind === 'array' && json.items.length <= (rule.schema.maxItems as number)) {
    return json.items.map((entry, index) => readValue(item, entry, `${path}[${index}]`, problems));
  }
  return json.approximate;
}

/**
 * Unknown fields are ignored, since existing clients send some. A near miss is refused: ignoring
 * `edited_paylod` would approve the unedited text.
 */
function misspelling(name: string, json: ExactJson, known: string[], prefix: string): Problem[] {
  const plain = (field: string): string => field.toLowerCase().replace(/[_-]/g, '');
  const typed = plain(name);
  const meant = known.find((field) => {
    const allowed = field.length >= 8 ? 1 : 0;
    const close =
      Math.abs(typed.length - plain(field).length) <= allowed && distance(typed, plain(field)) <= allowed;
    return close && !json.members.has(field);
  });
  if (!meant) return [];
  return [
    {
      path: prefix + name,
      code: 'unknown',
      message: `${prefix}${name} is not a field. Did you mean ${meant}?`,
    },
  ];
}

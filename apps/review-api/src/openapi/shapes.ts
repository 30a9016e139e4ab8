import type { Schema } from '@countersign/contracts';

// Short ways to write the JSON Schema of a response.

export type Properties = Record<string, Schema>;

export const text: Schema = { type: 'string' };
export const flag: Schema = { type: 'boolean' };
export const integer: Schema = { type: 'integer' };
export const number: Schema = { type: 'number' };
export const uuid: Schema = { type: 'string', format: 'uuid' };
export const time: Schema = { type: 'string', format: 'date-time' };
/** A JSON object of the user's own. */
export const json: Schema = { type: 'object', additionalProperties: true };

export function oneOf(...values: readonly string[]): Schema {
  return { type: 'string', enum: values };
}

export function list(items: Schema): Schema {
  return { type: 'array', items };
}

export function ref(name: string): Schema {
  return { $ref: `#/components/schemas/${name}` };
}

export function orNull(schema: Schema): Schema {
  return { anyOf: [schema, { type: 'null' }] };
}

export function noted(schema: Schema, description: string): Schema {
  return { ...schema, description };
}

/** Members that are always present, and null when they have no value. */
export function nullable(properties: Properties): Properties {
  const entries = Object.entries(properties).map(([name, { description, ...schema }]) => [
    name,
    { ...orNull(schema), description },
  ]);
  return Object.fromEntries(entries) as Properties;
}

export function object(always: Properties, sometimes: Properties = {}): Schema {
  return { type: 'object', properties: { ...always, ...sometimes }, required: Object.keys(always) };
}

export function extended(base: Schema, always: Properties): Schema {
  const { properties, required } = base as { properties: Properties; required: string[] };
  return {
    ...base,
    properties: { ...properties, ...always },
    required: [...required, ...Object.keys(always)],
  };
}

export function page(name: string): Schema {
  return object({
    object: oneOf('list'),
    items: list(ref(name)),
    has_more: flag,
    next_cursor: orNull(text),
    total: integer,
    total_capped: noted(flag, 'There are more than `total`: counting stopped at the limit.'),
  });
}

import { fieldsOf } from '@countersign/contracts';
import type { DtoClass, Rule, Schema } from '@countersign/contracts';

export interface ObjectSchema extends Schema {
  type: 'object';
  properties: Record<string, Schema>;
  required: string[];
}

/** JSON Schema from the same rules that validate the request. */
export function schemaOf(dto: DtoClass): ObjectSchema {
  const defaults = new dto() as Record<string, unknown>;
  const schema: ObjectSchema = { type: 'object', properties: {}, required: [] };
  for (const [name, { rule, presence, description }] of fieldsOf(dto)) {
    const value = ruleSchema(rule);
    schema.properties[name] = {
      ...(presence === 'clearable' ? { anyOf: [value, { type: 'null' }] } : value),
      ...(description && { description }),
      ...(defaults[name] !== undefined && { default: defaults[name] }),
    };
    if (presence === 'required') schema.required.push(name);
  }
  return schema;
}

function ruleSchema({ schema, dto, item }: Rule): Schema {
  if (item) return { ...schema, items: ruleSchema(item) };
  if (dto) return schema.type === 'object' ? schemaOf(dto) : { anyOf: [schemaOf(dto), schema] };
  if (typeof schema.pattern !== 'string') return schema;
  // Python and Go cannot compile `\p{Cc}` as JavaScript writes it, and generated clients compile every pattern.
  return { ...schema, pattern: schema.pattern.replace('\\p{Cc}\\p{Cs}', '\\x00-\\x1f\\x7f-\\x9f') };
}

import { ValidateBy } from 'class-validator';
import type { ValidationArguments } from 'class-validator';
import type { DtoClass, Rule } from './rules.js';

export interface FieldSpec {
  rule: Rule;
  presence: 'required' | 'optional' | 'clearable';
  description: string | undefined;
}

type FieldDecorator = (rule: Rule, description?: string) => PropertyDecorator;

const specs = new Map<unknown, Map<string, FieldSpec>>();

/** A DTO's fields, inherited ones included. */
export function fieldsOf(dto: DtoClass): ReadonlyMap<string, FieldSpec> {
  return specs.get(dto) ?? (dto.name ? fieldsOf(Object.getPrototypeOf(dto) as DtoClass) : new Map());
}

/** By the object's own class, which may have replaced an inherited rule. */
function meetsRule(value: unknown, { object, property }: ValidationArguments): boolean {
  const { rule, presence } = fieldsOf(object.constructor as DtoClass).get(property) as FieldSpec;
  return value == null ? presence !== 'required' : rule.accepts(value);
}

function decorator(presence: FieldSpec['presence']): FieldDecorator {
  return (rule, description) => (target, property) => {
    const dto = target.constructor as DtoClass;
    specs.set(dto, new Map(fieldsOf(dto)).set(String(property), { rule, presence, description }));
    const when = presence === 'required' ? { always: true } : { groups: [String(property)] };
    ValidateBy({ name: 'rule', validator: { validate: meetsRule } }, when)(target, property);
  };
}

export const Required = decorator('required');
/** `null` reads as absent, since many clients send every field. */
export const Optional = decorator('optional');
/** For updates: `null` is kept, and means "remove this setting". */
export const Clearable = decorator('clearable');

import { CreateTemplateDto, ExactJson, fieldsOf, isRefused, parseBody } from '@countersign/contracts';
import type { DtoClass } from '@countersign/contracts';
import { parseJson, stringifyJson } from '@countersign/sdk';
import type { TemplateDefinition } from '@countersign/sdk';
import { parseAllDocuments } from 'yaml';
import { readText } from './input.js';

/** What `templates get --json` adds, so that its output can be applied again. */
const READ_ONLY = ['object', 'id', 'project_id', 'revision', 'policy_revision', 'created_at', 'updated_at'];

/** The templates in some files, each checked by the server's own request rules before any is applied. */
export async function readTemplates(files: string[]): Promise<TemplateDefinition[]> {
  const templates = new Map<string, TemplateDefinition>();
  for (const file of files) {
    const text = await readText(file);
    try {
      const found = (/\.json$/i.test(file) ? [fromJson(text)] : fromYaml(text)).flat();
      if (found.length === 0) throw new Error('There is no template in it.');
      for (const template of found.map(checked)) {
        if (templates.has(template.slug)) throw new Error(`The template ${template.slug} is defined twice.`);
        templates.set(template.slug, template);
      }
    } catch (cause) {
      throw new Error(`${file}: ${(cause as Error).message}`, { cause });
    }
  }
  return [...templates.values()];
}

function fromJson(text: string): unknown {
  try {
    // Unlike `parseJson` alone, this refuses a repeated key.
    return parseJson(ExactJson.parse(text).text);
  } catch (cause) {
    throw new Error(`It is not valid JSON: ${(cause as Error).message}`, { cause });
  }
}

function fromYaml(text: string): unknown[] {
  // YAML counts a lone CR as a line break, and the parser does not.
  const lines = text.replace(/\r\n?/g, '\n');
  const values = parseAllDocuments(lines, { intAsBigInt: true, merge: true }).map((document) => {
    const [problem] = [...document.errors, ...document.warnings];
    if (problem) throw new Error(problem.message.replace(/:\n.*/s, '.'));
    return document.toJS() as unknown;
  });
  return values.filter((value) => value !== null);
}

function checked(value: unknown): TemplateDefinition {
  const json = new ExactJson(stringifyJson(value));
  if (json.kind !== 'object') throw new Error('A template is a mapping with a slug, a name and fields.');
  const result = parseBody(CreateTemplateDto, json);
  if (isRefused(result)) throw new Error(result.refused.message);
  // The API ignores what it does not know, for older clients' sake. In a file, that is a setting lost.
  const [unknown] = unknownSettings(CreateTemplateDto, json).filter((name) => !READ_ONLY.includes(name));
  if (unknown !== undefined) throw new Error(`${unknown} is not a template setting. Correct or remove it.`);
  return value as TemplateDefinition;
}

function unknownSettings(dto: DtoClass, json: ExactJson): string[] {
  return [...json.members].flatMap(([name, member]) => {
    const rule = fieldsOf(dto).get(name)?.rule;
    if (!rule) return [name];
    const itemDto = rule.item?.dto;
    return itemDto
      ? member.items.flatMap((item, at) =>
          unknownSettings(itemDto, item).map((key) => `${name}[${at}].${key}`),
        )
      : [];
  });
}

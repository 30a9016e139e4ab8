import { is, RefusalError, refuse } from '@countersign/contracts';
import type { ContentRef, ExactJson, Field } from '@countersign/contracts';
import { EventStore, isId } from '@countersign/event-store';
import type { Snapshot, Unit } from '@countersign/event-store';
import { LogTail } from '@countersign/messaging';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { LogCache } from '../caching/log-cache.js';
import { templateAggregate } from './template.js';
import type { Template } from './template.js';

export interface FieldList {
  fields: Field[];
  json: ExactJson;
}

export function toFieldList(json: ExactJson): FieldList {
  return { json, fields: json.approximate as Field[] };
}

/** Reads templates. Every review needs one, so reads are cached; commands guard on the version that they saw. */
@Injectable()
export class TemplateCatalog {
  private readonly cache: LogCache<Snapshot<Template>>;
  private readonly fieldLists: LRUCache<ContentRef, FieldList>;

  constructor(
    private readonly store: EventStore,
    tail: LogTail,
  ) {
    this.cache = new LogCache(store, tail, templateAggregate.kind);
    // A template's content never changes and is never erased.
    this.fieldLists = new LRUCache({
      maxSize: 2 ** 23,
      sizeCalculation: ({ json }) => json.text.length,
      ignoreFetchAbort: true,
      fetchMethod: async (ref) => toFieldList((await store.vault.read(ref)) as ExactJson),
    });
  }

  /** A template that has not been deleted. */
  async find(projectId: string, idOrSlug: string, fresh = false): Promise<Snapshot<Template> | undefined> {
    const load = async (): Promise<Snapshot<Template> | undefined> => {
      if (!is.slug.accepts(idOrSlug)) return undefined;
      const [row] = await this.store.database.query<Snapshot<Template>>(
        'select version, state from templates where project_id = $1 and slug is not null and (slug = $2 or id = $3)',
        [projectId, idOrSlug, isId(idOrSlug) ? idOrSlug : null],
      );
      return row;
    };
    return fresh ? load() : this.cache.get(`${projectId}/${idOrSlug}`, load);
  }

  /** For a new review. The unit commits only if the template is still as it was read. */
  async usable(
    unit: Unit,
    projectId: string,
    idOrSlug: string,
    param: string,
    fresh: boolean,
  ): Promise<Template> {
    const snapshot = await this.find(projectId, idOrSlug, fresh);
    if (!snapshot) {
      const message = `There is no template ${idOrSlug}. GET /api/v1/templates lists them.`;
      throw new RefusalError(refuse('invalid', 'template_not_found', message, param));
    }
    const template = unit.assume(templateAggregate, snapshot);
    const { slug, status } = template.definition;
    if (status === 'active') return template;
    throw new RefusalError(
      refuse(
        'invalid',
        'template_not_active',
        `The template ${slug} is ${status}. Set its status to active.`,
        param,
      ),
    );
  }

  /** The template that a review was created on, deleted or not. */
  async byId(projectId: string, id: string): Promise<Template | undefined> {
    return (await this.snapshot(projectId, id))?.state;
  }

  snapshot(projectId: string, id: string): Promise<Snapshot<Template> | undefined> {
    return this.cache.get(`${projectId}:${id}`, () =>
      this.store.views.load(templateAggregate, projectId, id),
    );
  }

  async list(projectId: string): Promise<Template[]> {
    const rows = await this.store.database.query<{ state: Template }>(
      'select state from templates where project_id = $1 and slug is not null order by id desc',
      [projectId],
    );
    return rows.map(({ state }) => state);
  }

  fields(ref: ContentRef): Promise<FieldList> {
    return this.fieldLists.forceFetch(ref);
  }
}

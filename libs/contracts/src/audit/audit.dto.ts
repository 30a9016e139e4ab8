import { LIMITS } from '../limits.js';
import { Optional, Required } from '../validation/fields.js';
import { flag, integer, line, list, matching, time, uuid } from '../validation/rules.js';

const count = integer(0, Number.MAX_SAFE_INTEGER);

export class AuditFilter {
  @Optional(list(line(100), 50), 'Such as `review.decided`. Separate several with commas.') action?: string[];
  @Optional(line(100), 'Such as `review`, `template` or `key`.') resource_type?: string;
  @Optional(uuid) resource_id?: string;
  @Optional(line(300), 'An id, a name, an email address, or a label such as `key:deployer`.') actor?: string;
  @Optional(time) from?: string;
  @Optional(time) to?: string;
}

export class AuditQuery extends AuditFilter {
  @Optional(integer(1, LIMITS.pageSize)) limit: number = 50;
  @Optional(integer(0, LIMITS.total), 'Use `cursor` to go deeper.') offset: number = 0;
  @Optional(matching(/^\d{1,15}$/, 'the next_cursor of the previous page')) cursor?: string;
}

export class AsOfQuery {
  @Optional(count, 'Leaves out events after this position in the log.') position?: number;
  @Optional(time, 'Leaves out events after this time.') at?: string;
}

export class ExportQuery {
  @Optional(flag, 'Include payloads, edits, comments and webhook bodies.') content: boolean = false;
}

export class ConsistencyQuery {
  @Required(count, 'The size of the earlier checkpoint.') from!: number;
}

import { LIMITS } from '../limits.js';
import { Optional } from './fields.js';
import { integer, uuid } from './rules.js';

export class PageQuery {
  @Optional(integer(1, LIMITS.pageSize)) limit: number = 50;
  @Optional(integer(0, LIMITS.total), 'Use `cursor` to go deeper.') offset: number = 0;
  @Optional(uuid, 'The `next_cursor` of the previous page.') cursor?: string;
}

export interface Page<T> {
  object: 'list';
  items: T[];
  has_more: boolean;
  next_cursor: string | null;
  total: number;
  /** There are more than `total`: counting stopped at the limit. */
  total_capped: boolean;
}

export function wholeList<T>(items: T[]): Page<T> {
  return {
    object: 'list',
    items,
    has_more: false,
    next_cursor: null,
    total: items.length,
    total_capped: false,
  };
}

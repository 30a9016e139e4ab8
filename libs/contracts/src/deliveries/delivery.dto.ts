import { Optional, Required } from '../validation/fields.js';
import { PageQuery } from '../validation/page.dto.js';
import { line, oneOf, time, uuid } from '../validation/rules.js';
import { DELIVERY_STATUSES } from './delivery.js';
import type { DeliveryStatus } from './delivery.js';

export class DeliveryQuery extends PageQuery {
  @Optional(uuid) review_id?: string;
  @Optional(uuid, 'A chain run or a workflow run.') run_id?: string;
  @Optional(uuid) subscription_id?: string;
  @Optional(oneOf(DELIVERY_STATUSES)) status?: DeliveryStatus;
  @Optional(line()) event_type?: string;
  @Optional(time) from?: string;
  @Optional(time) to?: string;
}

export class RecoverDto {
  @Required(time, 'Retries each failed delivery that was created at or after this time.') since!: string;
}

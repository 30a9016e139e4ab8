import { defineService } from '@countersign/runtime';
import { deliveries } from './deliveries/index.js';
import { notifications } from './notifications/index.js';
import { webhooks } from './webhooks/index.js';
import { workflows } from './workflows/index.js';

export const deliveryWorker = defineService('delivery-worker', [
  deliveries,
  webhooks,
  notifications,
  workflows,
]);

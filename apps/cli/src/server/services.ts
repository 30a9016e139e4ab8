import type { Service } from '@countersign/runtime';

const SERVICES: Record<string, () => Promise<Service>> = {
  'review-api': async () => (await import('@countersign/review-api')).reviewApi,
  'delivery-worker': async () => (await import('@countersign/delivery-worker')).deliveryWorker,
  'chain-orchestrator': async () => (await import('@countersign/chain-orchestrator')).chainOrchestrator,
  'decision-engine': async () => (await import('@countersign/decision-engine')).decisionEngine,
};

export const SERVICE_NAMES = Object.keys(SERVICES);

/** One service by name, or all of them. */
export function loadServices(name?: string): Promise<Service[]> {
  const chosen = Object.entries(SERVICES).filter(([other]) => name === undefined || other === name);
  return Promise.all(chosen.map(([, load]) => load()));
}

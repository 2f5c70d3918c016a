import type { Monitor, MonitorOptions } from './contract';
import { createMonitor } from './engine/monitor';
import type { Specification } from './specification';

export const ENGINES = ['fast', 'prolog'] as const;
export type EngineName = (typeof ENGINES)[number];
export type CreateMonitor = (specification: Specification, options?: MonitorOptions) => Monitor;

export async function loadEngine(name: EngineName): Promise<CreateMonitor> {
  if (name === 'fast') return createMonitor;
  const { loadPrologEngine } = await import('./prolog/monitor.js');
  return loadPrologEngine();
}

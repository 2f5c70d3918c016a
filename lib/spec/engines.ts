import type { Json } from '../base/input/json';
import type { Monitor, MonitorOptions } from './contract';
import type { Piece } from './engine/pieces';
import { RewritingMonitor } from './engine/monitor';
import { RuleMonitor } from './rules/monitor';
import { rulesOf } from './rules/outline';
import type { Specification } from './specification';

export const ENGINES = ['fast', 'prolog'] as const;
export type EngineName = (typeof ENGINES)[number];
export type CreateMonitor = (specification: Specification, options?: MonitorOptions) => Monitor;

/** A monitor of the fast engine, which can also be stored and restored in small steps. */
export interface FastMonitor extends Monitor {
  events: number;
  pieces(): Generator<Piece>;
  restore(snapshot: Json): Generator<void>;
}

export function createMonitor(specification: Specification, options: MonitorOptions = {}): FastMonitor {
  const rules = rulesOf(specification);
  return rules ? new RuleMonitor(rules, options) : new RewritingMonitor(specification, options);
}

export async function loadEngine(name: EngineName): Promise<CreateMonitor> {
  if (name === 'fast') return createMonitor;
  const { loadPrologEngine } = await import('./prolog/monitor.js');
  return loadPrologEngine();
}

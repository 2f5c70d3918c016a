import type { Source } from '../../base/input/files';
import type { Place } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { ApprovalRequest } from '../approval';
import type { NarrowRequest } from '../judge/narrowing';
import type { ScenarioRequest } from '../judge/whole-trace';
import type { SideRequest } from '../replay/side';
import type { Descriptions, SubjectDescription } from '../subject';

export interface WorkerSetup {
  subject: SubjectDescription;
  specification?: Source;
  memoryLimitMb: number;
}

export type Job =
  | { type: 'open'; setup: WorkerSetup }
  | { type: 'ask'; question: keyof Descriptions }
  | { type: 'mutants'; id?: string }
  | { type: 'approval'; request: ApprovalRequest; stallLimit: number }
  | { type: 'explain'; request: ScenarioRequest; stallLimit: number }
  | { type: 'conceal'; request: ScenarioRequest; lines: Json[] }
  | { type: 'memory' }
  | { type: 'processorTime' }
  | { type: 'record'; request: SideRequest; stallLimit: number }
  | { type: 'run'; request: NarrowRequest; stallLimit: number };

export type MemoryUse = NodeJS.MemoryUsage & { peakRss: number };

export type Reply =
  { result: unknown } | { inputError: { reason: string; place?: Place } } | { crash: string };

/** The watchdog writes this to standard error, then its reason, just before it kills its process. */
export const WATCHDOG_MARK = '[watchdog] ';

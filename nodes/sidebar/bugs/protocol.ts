// What the routes of a scan tell the browser. Types only.
import type { Test } from '../../../lib/base/events/yaml-tests/model';
import type { Finding } from '../../../lib/search/scan/finding';

export interface FindingView extends Omit<Finding, 'text' | 'requirement'> {
  /** What happens in its scenario. Absent if it needs none. */
  story?: Test;
  /** Whether a test can tell that it is mended. */
  isTestable: boolean;
  /** The name of the test that was made of it, while that exists. */
  test?: string;
}

export interface ScanView {
  findings: FindingView[];
  /** By node id: the open findings that it is at fault for. A subflow's instances have those inside it. */
  badges: Record<string, string[]>;
  tries: number;
  nodes?: { reached: number; total: number; missed: string[] };
  isThorough: boolean;
  notes: string[];
  warnings: string[];
  /** The flow has changed since. */
  stale: boolean;
}

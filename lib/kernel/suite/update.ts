// Approves the traces of a suite's runs.
import fs from 'node:fs';
import { approvedTraceOf, approvedTracePath, type ScenarioFile } from '../../base/events/scenario-files';
import { onFile, readChunks } from '../../base/input/files';
import { longDigest } from '../../base/structures/digests';
import { namesToRecord, recordApprovals } from '../approval/file';
import { errorLinesOf } from '../approval/trace';
import type { RunResult } from '../judge';
import type { NamedPart } from '../subject';

export const ACCEPT_ADVICE = 'If that is meant, approve it with --update --accept-errors';

/** A suite is taken for one of bad requests when errors are this share of its replies, and this of all its outputs. */
const SHARE_OF_REPLIES = 0.8;
const SHARE_OF_OUTPUTS = 0.2;

export interface Candidate {
  scenario: ScenarioFile;
  run: RunResult;
  traceFile: string;
}

/** Why these runs, taken together, must not be approved unasked. */
export function objectionToReplies(runs: RunResult[]): string | undefined {
  const sum = (count: (run: RunResult) => number): number =>
    runs.reduce((total, run) => total + count(run), 0);
  const [errors, replies] = [sum((run) => run.replies.errors), sum((run) => run.replies.all)];
  if (
    errors === 0 ||
    errors < SHARE_OF_REPLIES * replies ||
    errors < SHARE_OF_OUTPUTS * sum((run) => run.outputs)
  )
    return undefined;
  return `${errors} of the suite's ${replies} replies are errors, so its requests may be wrong. ${ACCEPT_ADVICE}`;
}

export function isApprovedAlready({ scenario, traceFile }: Candidate): boolean {
  const approved = approvedTraceOf(scenario);
  return approved !== undefined && longDigest(readChunks(approved)) === longDigest(readChunks(traceFile));
}

export function approve(candidates: Candidate[], parts: NamedPart[]): void {
  for (const { scenario, run, traceFile } of candidates) {
    const target = approvedTracePath(scenario);
    onFile(target, () => {
      fs.writeFileSync(target, errorLinesOf(run.errors));
      for (const chunk of readChunks(traceFile)) fs.appendFileSync(target, chunk);
    });
  }
  recordApprovals(
    candidates.map(({ scenario: { file, approval }, run: { work } }) => [
      file,
      { names: namesToRecord(parts, approval?.inputs, approval?.tabs), work },
    ]),
  );
}

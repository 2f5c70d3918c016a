// The first pass over a capture, which finds every fault before a line is printed.
import { InputError } from '../../base/input/input-error';
import type { JsonObject } from '../../base/input/json';
import { counted } from '../../base/text/words';
import type { Job } from '../table';
import { Damage, CaptureFile } from './capture-file';
import { LINK_READERS } from './links';
import { fieldsOf, recordsOf } from './packets';

export interface Survey {
  /** Up to any damage. */
  packets: number;
  /** A value of each field that any packet has. */
  example: JsonObject;
  earliest: bigint;
  latest: bigint;
  /** How many packets are earlier than the one before. */
  early: number;
}

export function surveyCapture(name: string, job: Job): Survey {
  const survey: Survey = { packets: 0, example: {}, earliest: 0n, latest: 0n, early: 0 };
  const unknownLinks = new Set<number>();
  const file = new CaptureFile(name);
  let previous = 0n;
  try {
    for (const record of recordsOf(file)) {
      if (record.timestamp === undefined && job.options.interval === undefined) {
        const reason = `at byte ${record.offset}, a packet was saved with no time; space the packets evenly with --interval`;
        throw new InputError(reason, { file: name });
      }
      const { timestamp = 0n, linkType } = record;
      if (survey.packets++ === 0 || timestamp < survey.earliest) survey.earliest = timestamp;
      if (timestamp > survey.latest) survey.latest = timestamp;
      if (timestamp < previous) survey.early += 1;
      previous = timestamp;
      if (!LINK_READERS.has(linkType)) unknownLinks.add(linkType);
      Object.assign(survey.example, fieldsOf(file, record));
    }
  } catch (error) {
    if (!(error instanceof Damage) || survey.packets === 0) throw error;
    const before = `the ${counted(survey.packets, 'packet')} before it`;
    if (!job.options.skipBadRows) {
      throw new InputError(`${error.reason}; keep ${before} with --skip-bad-rows`, error.place);
    }
    job.warnings.push(`${error.message}; kept ${before}`);
  } finally {
    file.close();
  }
  if (survey.packets === 0) throw new InputError('the capture has no packets', { file: name });
  for (const linkType of unknownLinks) {
    job.warnings.push(
      `link type ${linkType} is not Ethernet, Linux cooked, raw IP or loopback, so its packets have only a timestamp and a length`,
    );
  }
  return survey;
}

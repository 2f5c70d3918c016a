import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { RunReport } from '../../lib/adaptive/report';
import { replay } from '../../lib/adaptive/replay';
import { checkState, type AdaptiveState } from '../../lib/adaptive/state';
import { Veritas } from '../../lib/adaptive/veritas';
import { writeBack, type WrittenBack } from '../../lib/adaptive/write-back';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { checkScenario } from '../../lib/base/events/scenario';
import { mergeSettings } from '../../lib/base/events/settings';
import { onFile, readSource, replaceFile } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { parseJson } from '../../lib/base/input/json';
import { plural } from '../../lib/base/text/words';
import { EXIT } from '../shared/exit-codes';
import { warn } from '../shared/output';
import { readTests } from '../../lib/adaptive/read';
import type { Invocation } from '../shared/invocation';

const CHUNK_LENGTH = 64 * 1024;

export async function execute({ args: [file = ''], options: flags }: Invocation<'adapt'>): Promise<void> {
  const source = readSource(file);
  const set = readTests(source, flags);
  warn(set.warnings);
  const state = readState(flags.state);
  const veritas = new Veritas(set, { state, onWarning: (warning) => warn([warning]) });
  if (flags.scenario === undefined) {
    if (state && flags.write !== undefined) return writeTests(flags.write, writeBack(source, veritas));
    throw new InputError('give --scenario FILE, with the events to judge');
  }
  const scenario = { name: flags.scenario, file: flags.scenario };
  checkScenario(scenario, mergeSettings(DEFAULT_SETTINGS, { timezone: flags.timezone }));
  veritas.frozen = flags.freeze ?? false;
  const runReport = new RunReport(veritas, flags.plot !== undefined);
  let failed = false;
  function* text(): Generator<string> {
    let chunk = '';
    for (const event of replay(veritas, scenario, flags)) {
      runReport.add(event);
      failed ||= event.data.fault !== undefined || (flags.strict === true && !event.data.passed);
      chunk += `${JSON.stringify(event)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }
  await pipeline(text(), process.stdout, { end: false });

  warn(runReport.warnings());
  for (const line of runReport.summary()) console.error(line);
  if (flags.state !== undefined && !flags.freeze) write(flags.state, `${JSON.stringify(veritas.save())}\n`);
  if (flags.plot !== undefined)
    write(flags.plot, runReport.page(`${path.basename(file)} on ${path.basename(flags.scenario)}`));
  if (flags.write !== undefined) writeTests(flags.write, writeBack(source, veritas));
  process.exitCode = failed ? EXIT.failed : EXIT.done;
}

function writeTests(file: string, { text, changed }: WrittenBack): void {
  write(file, text);
  console.error(
    `Wrote ${file}, with new bounds for ${plural(changed.length, 'test')}. Review it before you use it.`,
  );
}

function readState(file: string | undefined): AdaptiveState | undefined {
  if (file === undefined || !fs.existsSync(file)) return undefined;
  return checkState(parseJson(readSource(file).text, file), { file });
}

function write(file: string, text: string): void {
  onFile(file, () => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    replaceFile(file, text);
  });
}

import type { NodeAPI } from 'node-red';
import { reviewRecording, startRecording } from '../../../app/jobs/record';
import type { TabSession } from '../tab/tab-session';
import { TabProject } from '../tab/tab-project';
import { runScenarios } from './run';

const LIMITS = { events: 10_000, bytes: 5e6, milliseconds: 3_600_000 };

/** Records until `session.stopRecording`, a limit or a deploy. The files are saved at once, so nothing waits on a name. */
export function record(RED: NodeAPI, tab: TabProject, session: TabSession): void {
  session.start({ phase: 'record' }, async (work) => {
    const recorder = startRecording(RED, {
      tab: tab.id,
      within: tab.folder,
      folder: tab.makeScenarioFolder(),
      limits: LIMITS,
      notSecret: tab.options('test').notSecret,
      onProgress: (done) => work.report({ phase: 'record', done }),
    });
    session.recorded = undefined;
    session.stopRecording = () => recorder.stop();
    work.signal.addEventListener('abort', session.stopRecording);
    const saved = await recorder.saved.finally(() => (session.stopRecording = undefined));

    work.report({ phase: 'check' });
    const { inputs, outputs, duration, reproduces, difference, warnings } = await reviewRecording(saved, {
      ...tab.load('test'),
      specification: undefined,
      signal: work.signal,
    });
    const verdict = work.signal.aborted ? {} : { reproduces, difference };
    session.recorded = { name: saved.scenario.name, inputs, outputs, duration, ...verdict, warnings };
    work.signal.throwIfAborted();
    if (saved.stoppedBy !== 'deploy')
      await runScenarios(new TabProject(RED, tab.id), session, work, { scenarios: [saved.scenario] });
  });
}

import { ACCEPTED_FILE, CONFIG_FILE, ownSectionOnly, type CommandDeclaration } from '../declaration';
import * as type from '../values';
import { JUNIT, RUNTIME, SUITE } from './shared';

const ids = { ...type.several(type.text('id')), cliOnly: true } as const;

export const scan = {
  summary: "find a flow's bugs, with no tests and no rules",
  arguments: { '[flow]': `by default the subject in ${CONFIG_FILE}, or else flows.json` },
  runsSubject: true,
  options: {
    ...RUNTIME,
    concurrency: SUITE.concurrency,
    scenario: { ...SUITE.scenario, help: 'scenario files or folders that show what real input looks like' },
    spec: SUITE.spec,
    monitor: SUITE.monitor,
    time: {
      ...type.duration,
      help: 'how long the whole command may take',
      defaultText: '60s, unless there is --tries',
    },
    tries: { ...type.wholeNumber(0), help: 'the most scenarios to try' },
    accepted: { ...type.file, help: 'the file of accepted findings', defaultText: ACCEPTED_FILE },
    ...ownSectionOnly({
      out: {
        ...type.folder,
        help: 'where the report and the scenario of each finding go',
        default: 'shakedown-report/scan',
        notInEditor: true,
      },
      junit: JUNIT,
      failOn: {
        ...type.choice('severity', ['error', 'warning', 'never']),
        help: 'exit with 1 on a finding of this severity, or a graver one',
        default: 'error',
        cliOnly: true,
      },
      all: { ...type.onOff, help: 'print every finding in full', cliOnly: true },
      accept: {
        ...ids,
        help: 'accept these findings of the last scan, and do not scan',
        conflicts: ['saveTest'],
      },
      note: { ...type.text('text'), help: 'why they are accepted', cliOnly: true },
      saveTest: { ...ids, help: 'save these findings of the last scan as tests, and do not scan' },
    }),
  },
} satisfies CommandDeclaration;
